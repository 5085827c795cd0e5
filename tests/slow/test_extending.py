"""docs/extending.md, followed to the letter on a copy of the package."""

import csv
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from dpage.experiments.params import parse_overrides
from dpage.experiments.plan import load_plan

ROOT = Path(__file__).parents[2]
GUIDE = (ROOT / "docs/extending.md").read_text(encoding="utf-8")
CONFIG = shlex.split(re.findall(r"```sh\nsnakemake all .*--config (.*)\n```", GUIDE)[0])


def python(project, *arguments):
    environment = os.environ | {"PYTHONPATH": str(project / "src")}
    done = subprocess.run(
        [sys.executable, *arguments], cwd=project, env=environment, text=True, capture_output=True
    )
    assert done.returncode == 0, done.stderr[-6000:]
    return done.stdout


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = tmp_path_factory.mktemp("extended")
    shutil.copytree(ROOT / "src", project / "src")
    shutil.copy(ROOT / "params.yaml", project)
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
    printed = python(project, "-m", "dpage", "score", "outputs.jsonl", "--references=pairs.tsv")
    assert json.loads(printed)["new"] == [0.5, 0]


@pytest.fixture(scope="module")
def jobs_run(project):
    python(project, ROOT / "tests/plugins/planned_jobs.py", "all", *CONFIG)
    return {folder.name[-12:] for folder in project.glob("jobs/*/*/*")}


def test_every_score_is_made_again_and_no_model_or_search(jobs_run):
    before = load_plan(parse_overrides(CONFIG), ROOT / "params.yaml").jobs_of("all")
    dropped = {job.stage.name for job in before if job.fingerprint not in jobs_run}
    assert dropped == {"score", "gather", "tables", "figures", "page"}
    assert len(jobs_run) == len(before) + 1  # the baseline's score


def test_the_results_show_both(project, jobs_run):
    results = project / "results/smoke"

    def rows(table, system):
        with (results / f"tables/{table}.csv").open(encoding="utf-8") as file:
            return [row for row in csv.DictReader(file) if row["system"] == system]

    assert float(rows("evidence", "Copy")[0]["new"]) == 0
    assert float(rows("evidence", "Sampling-4")[0]["new"]) > 0
    assert float(rows("decoders", "Sampling-4")[1]["new"]) > 0
    (best,) = rows("decoders", "Seq2Seq-L2")
    assert float(rows("decoders", "DropWord-4")[0]["length"]) < float(best["length"])
    printed = (results / "tables/evidence.md").read_text(encoding="utf-8")
    assert " New |" in printed and "| DropWord-4 " in printed
    assert "<dt>DropWord-4</dt>" in (results / "report.html").read_text(encoding="utf-8")
