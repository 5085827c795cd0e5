# Snakemake reads this folder by itself.
rerun-triggers: [mtime]  # paths carry fingerprints, so a result is stale only if it is missing
rerun-incomplete: true   # with nolock, lets the same command go on after a kill
nolock: true             # training and downloads hold locks of their own
quiet: [reason, host]
scheduler: greedy
resources: {gpu: 1}
