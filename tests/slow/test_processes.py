"""A loaded model in other processes, as `Dataset.map(..., num_proc=2)` uses it."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import dpage

STORED = Path(__file__).parents[1] / "stored"

# A program of its own, since the tests run on one thread, and it is threads that a fork loses.
PROGRAM = """
import faulthandler, os, pathlib, pickle, sys
import dpage
from dpage.rewriting.meaning import check

check.SHIPPED = pathlib.Path(sys.argv[2])
model = dpage.load(sys.argv[1])
texts = ["we bought cups", "we bought maps"] * 100
expected = list(model.stream(texts, distinct=False))
assert all(one.paraphrases for one in expected)
pickled = pickle.dumps(model)
for in_child in ("model", "pickle.loads(pickled)", None):
    if not (child := os.fork()):
        faulthandler.dump_traceback_later(60, exit=True)
        os.chdir("/")
        if in_child:
            assert list(eval(in_child).stream(texts, distinct=False)) == expected
        del model
        sys.exit()
    assert os.waitpid(child, 0)[1] == 0, in_child
assert list(model.stream(texts, distinct=False)) == expected
"""


@pytest.mark.parametrize("name", ["format-2", "format-3"])
def test_a_used_model_works_after_a_fork_and_after_pickling(
    name, mock_hub, tiny_judge, no_download
):
    mock_hub.repositories["acme/bart"] = STORED / "format-3-base"
    dpage.load(STORED / name)  # converts it, while the base can be fetched
    command = [sys.executable, "-c", PROGRAM, STORED / name, tiny_judge]
    threads = os.environ | {"OMP_NUM_THREADS": "2", "OMP_WAIT_POLICY": "passive"}
    done = subprocess.run(command, env=threads, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
