# Name a partition or account with `-- --default-resources slurm_partition=P slurm_account=A`.
executor: slurm
jobs: 16
scheduler: greedy
nolock: true
rerun-incomplete: true
keep-going: true
latency-wait: 60
# squeue works with and without accounting.
slurm-status-command: squeue
# A card's jobs are short and run one after another, so the plugin's 40 s would add up.
slurm-init-seconds-before-status-checks: 10
