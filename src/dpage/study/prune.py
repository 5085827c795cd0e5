"""What `snakemake prune` runs: `python -m dpage.study.prune OVERRIDES`, with `--config` as JSON."""

import json
import sys

from dpage.study.graph import load

if __name__ == "__main__":
    load(json.loads(sys.argv[1])).prune()
