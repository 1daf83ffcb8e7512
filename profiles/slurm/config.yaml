# Name a partition or account with `-- --default-resources slurm_partition=P slurm_account=A`.
executor: slurm
jobs: 16
scheduler: greedy
nolock: true
rerun-incomplete: true
keep-going: true
rerun-triggers: [mtime]
latency-wait: 60
# squeue works with and without accounting.
slurm-status-command: squeue
# A job that finds nothing to measure is short, and the plugin would wait 40 s for it.
slurm-init-seconds-before-status-checks: 10
