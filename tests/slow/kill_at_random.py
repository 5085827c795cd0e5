"""Train once whole, then twenty times with a SIGKILL at a random moment and a resume.

A program of its own, so that it can fork: each run then starts without importing torch again.
"""

import multiprocessing
import random
import sys
import time
from pathlib import Path

from dpage.config.corpus import PairFile
from dpage.training.from_file import train_on_file

pairs, folder = PairFile(path=sys.argv[1]), Path(sys.argv[2])
settings = {"hidden": 8, "patterns": 2, "epochs": 3, "epoch_batches": 8, "checkpoint_seconds": 0}


def run(name, seconds=None):
    arguments = pairs, folder / name, settings, False
    process = multiprocessing.get_context("fork").Process(target=train_on_file, args=arguments)
    process.start()
    process.join(seconds)
    process.kill()
    process.join()
    return process.exitcode


start = time.monotonic()
assert run("whole") == 0
whole, moments, killed = time.monotonic() - start, random.Random(0), 0
for attempt in range(200):
    if run(f"{attempt}", moments.uniform(0, whole)):  # else it had finished, and shows nothing
        assert run(f"{attempt}") == 0
        (folder / f"{attempt}").rename(folder / f"killed-{attempt}")
        if (killed := killed + 1) == 20:
            break
