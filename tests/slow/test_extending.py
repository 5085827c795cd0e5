"""docs/extending.md, followed to the letter on a copy of the package."""

import csv
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
GUIDE = (ROOT / "docs/extending.md").read_text(encoding="utf-8")


def run(project, command):
    tools = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": tools, "PYTHONPATH": str(project / "src")}
    done = subprocess.run(
        command, shell=True, cwd=project, env=environment, text=True, capture_output=True
    )
    assert done.returncode == 0, done.stderr[-6000:]
    return done.stdout


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = tmp_path_factory.mktemp("extended")
    for name in ("src", "workflow", "profiles"):
        shutil.copytree(ROOT / name, project / name)
    for name in ("Snakefile", "params.yaml"):
        shutil.copy(ROOT / name, project)
    blocks = re.findall(r"```(python|diff)\n# (\S+)\n(.*?)```", GUIDE, re.DOTALL)
    assert [kind for kind, _, _ in blocks] == ["python", "diff"] * 2
    for kind, name, text in blocks:
        path = project / name
        assert path.exists() == (kind == "diff")
        if kind == "diff":  # a line that is there, and the one line to put after it
            there, new = (line[1:] for line in text.splitlines(keepends=True))
            text = path.read_text(encoding="utf-8").replace(there, there + new)
        path.write_text(text, encoding="utf-8")
    return project


def test_dpage_score_gives_the_new_metric(project):
    record = {"source": "a b", "paraphrases": ["a b c d", "b"]}
    (project / "outputs.jsonl").write_text(json.dumps(record))
    (project / "pairs.tsv").write_text("a b\tb a\n")
    printed = run(project, "python -m dpage score outputs.jsonl --references pairs.tsv")
    assert json.loads(printed)["new"] == [0.5, 0]


def test_the_workflow_shows_both(project):
    (command,) = re.findall(r"```sh\n(.*?)```", GUIDE, re.DOTALL)
    run(project, command)
    results = project / "results/smoke"

    def rows(table, system):
        with (results / f"tables/{table}.csv").open(encoding="utf-8") as file:
            return [row for row in csv.DictReader(file) if row["system"] == system]

    assert float(rows("evidence", "Copy")[0]["new"]) == 0
    assert float(rows("evidence", "Sampling-2")[0]["new"]) > 0
    assert float(rows("decoders", "Sampling-2")[1]["new"]) > 0
    (best,) = rows("decoders", "Seq2Seq-L2")
    assert float(rows("decoders", "DropWord-2")[0]["length"]) < float(best["length"])
    assert re.search(
        r"\| +New \|.*\| DropWord-2 ",
        (results / "tables/evidence.md").read_text("utf-8"),
        re.DOTALL,
    )
    assert "<dt>DropWord-2</dt>" in (results / "report.html").read_text(encoding="utf-8")
