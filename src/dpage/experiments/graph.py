"""What the Snakefile of version 0.1 imports first. This tells its user what to do."""

import sys

sys.exit(
    "dpage: this Snakefile is of an earlier version; `dpage init . --upgrade` renews it, "
    "and keeps params.yaml and the trained models"
)
