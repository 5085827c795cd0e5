# Snakemake reads this folder by itself.
rerun-triggers: [mtime]  # a job's path carries a hash of its settings, so no other trigger is needed
rerun-incomplete: true   # with nolock, lets the same command go on after a kill
nolock: true             # training and downloads hold locks of their own
quiet: [reason, host]
scheduler: greedy
resources: {gpu: 1}
