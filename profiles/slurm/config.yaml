executor: slurm
jobs: 16
scheduler: greedy
nolock: true
rerun-incomplete: true
keep-going: true
latency-wait: 60
# squeue works with and without accounting.
slurm-status-command: squeue
default-resources:
  runtime: 60
  mem_mb: 8000
  cpus_per_task: 4
