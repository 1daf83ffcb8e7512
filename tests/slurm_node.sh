#!/bin/sh
# A one-node Slurm with stand-in GPUs of three models, kept in the current folder.
# Run it as the first process of new network, mount, PID and UTS namespaces. It prints "ready",
# and ends, taking every daemon with it, when its standard input closes.
set -eu
[ $$ = 1 ] || { echo "start this through unshare, as test_slurm.py does" >&2; exit 1; }

hostname localhost
ip link set lo up
ip address add 127.0.0.2/8 dev lo # name lookup wants an address other than 127.0.0.1

cat >slurm.conf <<END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$PWD/munge.socket
SlurmUser=root
StateSaveLocation=$PWD/state
SlurmdSpoolDir=$PWD/spool
SlurmctldPidFile=$PWD/slurmctld.pid
SlurmdPidFile=$PWD/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
TaskProlog=$PWD/prolog
SelectType=select/cons_tres
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
MinJobAge=3600
GresTypes=gpu
NodeName=localhost NodeAddr=127.0.0.1 CPUs=8 RealMemory=32000 \
  Gres=gpu:model_a:1,gpu:model_b:1,gpu:model-c:1
PartitionName=other Nodes=localhost Default=YES
PartitionName=cards Nodes=localhost
END
cat >gres.conf <<END
Name=gpu Type=model_a File=/dev/null
Name=gpu Type=model_b File=/dev/zero
Name=gpu Type=model-c File=/dev/full
END
# The synthetic driver's card is the one that Slurm gave to the step.
cat >prolog <<'END'
#!/bin/sh
case "$SLURM_STEP_GPUS" in
  0) echo "export SYNTHETIC_NAME=NVIDIA Card A" ;;
  1) echo "export SYNTHETIC_NAME=NVIDIA Card B" ;;
  2) echo "export SYNTHETIC_NAME=NVIDIA Card C" ;;
  *) echo "export SYNTHETIC_NAME=No card" ;;
esac
END
chmod +x prolog
mkdir state spool
mount --bind . /etc/slurm # Snakemake's job steps drop SLURM_CONF

mungekey --create --keyfile=munge.key
munged --force --key-file="$PWD/munge.key" --socket="$PWD/munge.socket" \
  --pid-file="$PWD/munge.pid" --log-file="$PWD/munge.log" --seed-file="$PWD/munge.seed"
slurmctld -D >&2 &
slurmd -D >&2 &

for _ in $(seq 60); do
  if [ "$(sinfo --noheader --format=%t)" = idle ]; then
    echo ready
    exec cat
  fi
  sleep 1
done
exit 1
