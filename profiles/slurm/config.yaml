# `snakemake all --profile profiles/slurm`; see docs/cluster.md. profiles/default is read as well.
executor: slurm
jobs: 50          # queued or running at once
retries: 2        # a training that is cut short goes on from its checkpoint
latency-wait: 60  # seconds for a node's files to show on the login node
slurm-status-command: squeue  # the default, sacct, waits for ever on a cluster without accounting

# profiles/default allows one GPU, and wins over this file. This makes that one for each job.
set-resource-scopes: {gpu: local}

default-resources:  # add slurm_account and slurm_partition if your cluster has no defaults
  mem_mb: 8000
  runtime: 60  # minutes
set-resources:      # add slurm_partition to each of these if the GPUs have one of their own
  train_model: {mem_mb: 16000, runtime: 240}
  decode: {runtime: 120}
  time_model: {mem_mb: 16000}
  curve: {runtime: 120}
  recover: {runtime: 60}
  bertscore: {runtime: 120}
