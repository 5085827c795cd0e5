"""Snakemake, but able to run `snakemake --cores 8 --resources gpu=1 all`.

Stock Snakemake reads `all` there as one more resource, and crashes. This moves such targets to
the front. `make` installs it as .venv/bin/snakemake.
"""

import sys

from snakemake.cli import main

PAIRED = {"--resources", "--res", "--config", "-C", "--set-threads", "--set-resources"}

targets, rest, option = [], [], None
for argument in sys.argv[1:]:
    if argument.startswith("-"):
        option = argument
    stray = option in PAIRED and argument != option and "=" not in argument
    (targets if stray else rest).append(argument)
sys.argv[1:] = targets + rest
sys.exit(main())
