"""The recipe of docs/benchmark.md, on toy data."""

import csv
import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import planned_jobs
import pytest
import sacrebleu
import yaml

from dpage.experiments.params import merged
from dpage.experiments.plan import load_plan

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/benchmark.md").read_text()
SHORT = {"preset": "smoke", "depths": [2], "patterns": [4], "synthetic": []}
SHORT |= {"scoring": {"resamples": 20}, "device": "cpu"}

SOURCES = [f"the big car {n} is here." for n in range(40, 32, -1)]
REFERENCES = [[s.replace("big", word) for s in SOURCES] for word in ("large", "very big")]
THEIRS = [s.replace("big car", "large bus") for s in SOURCES]


def write(name, lines):
    Path("data", name).write_text("".join(f"{line}\n" for line in lines))


def rows(table):
    with Path(f"results/smoke/tables/{table}.csv").open() as file:
        return list(csv.DictReader(file))


def run(*command):
    done = subprocess.run([sys.executable, "-m", *command], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(autouse=True)
def benchmark(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("CUDA_VISIBLE_DEVICES", "OMP_NUM_THREADS", "MKL_NUM_THREADS"):  # a job sets them
        monkeypatch.setenv(name, "1" * name.endswith("THREADS"))
    monkeypatch.setenv("DVC_NO_ANALYTICS", "1")
    Path("data").mkdir()
    pairs = [f"the big car {n} is here.\tthe large car {n} is here." for n in range(45)]
    write("train.tsv", pairs[:35])  # two of the eight test sources are among these
    write("valid.tsv", pairs[41:])
    for name, lines in zip(("src", "ref1", "ref2"), (SOURCES, *REFERENCES), strict=True):
        write(f"test.{name}", lines)
    write("theirs.txt", THEIRS)


def test_the_recipe():
    recipe = yaml.safe_load(re.search(r"```yaml\n(.*?)```", PAGE, re.DOTALL)[1])
    params = merged(yaml.safe_load((ROOT / "params.yaml").read_text()), recipe | SHORT)
    params["outside"]["five"] = {"corpus": "benchmark", "files": ["data/test.src"] * 5}
    Path("params.yaml").write_text(yaml.safe_dump(params))
    Path("dvc.yaml").write_bytes((ROOT / "dvc.yaml").read_bytes())
    run("dvc", "init", "--no-scm")
    planned_jobs.make(load_plan({}), "all")

    evidence = {row["system"]: row for row in rows("evidence")}
    theirs, ours, bleu = evidence["theirs"], evidence["D-PAGE+4 distinct"], sacrebleu.BLEU()
    assert float(theirs["sacrebleu"]) == pytest.approx(bleu.corpus_score(THEIRS, REFERENCES).score)
    assert theirs["sacrebleu_signature"] == str(bleu.get_signature())
    assert float(theirs["rouge_l"]) == pytest.approx(5 / 6)
    assert (evidence["five"]["outputs"], float(evidence["five"]["self_bleu"])) == ("5", 1)
    assert "theirs" in {row["system"] for row in rows("decoders")}
    assert float(rows("corpora")[0]["overlap_sources"]) == 2 / 8
    differences = {row["measure"]: float(row["difference"]) for row in rows("paired")}
    assert differences == {
        key: pytest.approx(float(ours[key]) - float(theirs[key]))
        for key in ("bleu", "ibleu", "self_bleu", "sacrebleu", "rouge_l")
    }
    assert "D-PAGE+4 distinct minus theirs" in Path("results/smoke/report.html").read_text()

    plots = run("dvc", "plots", "show", "--json")
    assert "errors" not in json.loads(plots)
    history = next(Path("jobs/models/benchmark").glob("dpage-4-*/history.json"))
    for epoch in json.loads(history.read_text())["epochs"]:
        assert str(epoch["valid_loss"]) in plots

    write("theirs.txt", REFERENCES[0])
    plan = load_plan({"paired": []})
    stages = [job.stage.name for job in plan.to_run("all")]
    assert stages == ["read_outside", "score", "gather", "tables", "figures", "page"]
    planned_jobs.make(plan, "all")
    assert {row["system"]: row["sacrebleu"] for row in rows("evidence")}["theirs"] == "100.0"
    assert " 100.00 |" in Path("results/smoke/tables/evidence.md").read_text()
    assert not Path("results/smoke/tables/paired.csv").exists()


def test_the_commands_without_the_study():
    commands = re.findall(r"^dpage .*", PAGE.replace("\\\n", ""), re.MULTILINE)
    train, score = map(shlex.split, commands)
    assert "On 8 held-out sources" in run(*train, "--set", "epochs=1", "--set", "hidden=8")
    expected = sacrebleu.corpus_bleu(THEIRS, REFERENCES).score
    assert json.loads(run(*score))["sacrebleu"] == [pytest.approx(expected)]
    write("valid.tsv", ["the big bus\tthe large bus"])
    with pytest.raises(AssertionError, match="the validation pairs have changed"):
        run(*train, "--set", "epochs=1", "--set", "hidden=8")
