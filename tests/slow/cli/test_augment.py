"""docs/augment.md's recipe with a stored LSTM, and a run that is killed outright."""

import re
import shlex
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

ROOT = Path(__file__).parents[3]

# Kills itself on coming to the text that it is given.
KILLED = """
import os, signal, sys
from pathlib import Path
from scripted import scripted
from dpage.augmenting import augmenter, files

augmenter.BATCH, files.SAVE_EVERY = 2, 0
model = scripted()
outputs = model.model.outputs

def outputs_or_die(text):
    if text == sys.argv[2]:
        os.kill(os.getpid(), signal.SIGKILL)
    return outputs(text)

model.model.outputs = outputs_or_die
run = files.FileAugmentation(Path("t.csv"), Path(sys.argv[1]), "text")
run.run(augmenter.Augmenter(model), "scripted")
print(*dict.fromkeys(model.model.asked))
"""


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("DPAGE_CACHE", str(tmp_path / "cache"))


def test_the_recipe_gives_one_table_from_the_command_and_from_python(cli, tmp_path, monkeypatch):
    guide = (ROOT / "docs/augment.md").read_text(encoding="utf-8")
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", guide.partition("\n## ")[0], re.DOTALL))
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "tests/stored/format-2", "english")  # a folder of that name wins
    # The stored model is a toy, whose rewrites of any other kind of text are dropped as faulty.
    rows = [blocks["csv"].splitlines()[0], "Zoë has 42 cats.,few", "Ravi has 7000 cats.,many"]
    Path("intents.csv").write_text("\n".join(rows), encoding="utf-8")
    done = cli(*shlex.split(blocks["sh"])[1:])
    assert (done.returncode, done.stdout) == (0, ""), done.stderr
    assert "2/2" in done.stderr
    exec(blocks["python"], names := {})
    pd.testing.assert_frame_equal(
        pd.read_csv("more.csv"), names["more"].reset_index(drop=True), check_dtype=False
    )
    assert names["more"].dpage_pattern.any()


def test_a_killed_run_leaves_no_output_and_resumes(tmp_path):
    def run(out, fatal=""):
        script = f"import sys; sys.path.append({str(ROOT / 'tests/plugins')!r})\n{KILLED}"
        command = [sys.executable, "-c", script, out, fatal]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    (tmp_path / "t.csv").write_text("text\nred\nblue\ngreen\npink\ngrey\n")
    assert run("out.csv", fatal="pink").returncode == -signal.SIGKILL
    assert not (tmp_path / "out.csv").exists()
    assert run("out.csv").stdout == "green pink grey\n"
    run("unbroken.csv")
    assert (tmp_path / "out.csv").read_bytes() == (tmp_path / "unbroken.csv").read_bytes()
    assert not list(tmp_path.glob(".*"))
