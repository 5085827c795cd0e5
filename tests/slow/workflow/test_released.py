"""The whole `smoke` preset against version 0.1, whose code runs on this machine too."""

import csv
import json
from base64 import b64encode
from pathlib import Path

import pytest
import yaml
from pydantic import TypeAdapter

import dpage
from dpage.config.settings import Decoding, Training
from dpage.experiments.paper.corpora.settings import Corpus
from dpage.experiments.plan import load_plan

ROOT = Path(__file__).parents[3]
SHIPPED = yaml.safe_load((ROOT / "params.yaml").read_text())
LISTS = {key: SHIPPED[key] for key in ("depths", "patterns", "synthetic")}
FOLDERS = ("data", "models", "outputs", "scores")


@pytest.fixture(scope="module")
def earlier(released):
    released.edit(preset="smoke", device="cpu")
    released.run(f"{released.script} run")
    return released


@pytest.fixture(scope="module")
def whole(finished, tmp_path_factory):
    project = finished.copy(tmp_path_factory.mktemp("whole") / "project")
    project.edit(**LISTS)
    project.make_quickly("comparison", "ablations", "sweeps", "translators", "all")
    return project


def test_smoke_makes_every_target_with_no_network(whole):
    every = "all comparison ablations sweeps translators"
    assert "Nothing to be done" in whole.run(f"snakemake {every} --cores 1")
    assert "dpage: warning" not in whole.output
    assert not (whole.folder / "downloads").exists()
    page = whole.one("results/smoke/report.html").read_text()
    for target in every.split()[1:]:
        assert whole.one(f"results/smoke/{target}/section.html")
        for table in whole.folder.glob(f"results/smoke/{target}/*.csv"):
            assert b64encode(table.read_bytes()).decode() in page
    headline = json.loads(whole.one("results/smoke/headline.json").read_text())
    assert sum(map(len, headline.values())) == 8


def test_its_numbers_are_the_released_versions(earlier, whole):
    def read(project, name):
        with (project.folder / "results/smoke" / name).open(encoding="utf-8") as file:
            return json.load(file) if name.endswith(".json") else list(csv.DictReader(file))

    def part(ours, theirs):
        """Without the systems and metrics that are new since."""
        if not isinstance(theirs, dict):
            return ours
        return {key: part(ours[key], theirs[key]) for key in theirs}

    metrics = read(earlier, "metrics.json")
    assert part(read(whole, "metrics.json"), metrics) == metrics
    names = [f"tables/{path.name}" for path in earlier.folder.glob("results/smoke/tables/*.csv")]
    assert len(names) == 18
    for name in set(names) - {"tables/table09.csv", "tables/claims.csv"}:  # which hold times
        rows = [row for row in read(whole, name) if "contrast" not in row.get("system", "")]
        # JD is still reported, but is no longer an aim.
        before = [row for row in read(earlier, name) if row.get("measure") not in ("jd", "net_jd")]
        for ours, theirs in zip(rows, before, strict=True):
            theirs.pop("verdict", None)  # it gave one on however few test items
            assert ours.items() >= theirs.items(), name


def test_the_released_params_give_every_job_the_settings_that_they_did(released):
    def described(stage, label, arguments):
        """With the present defaults for any key that is new since."""
        if stage == "train":
            kept = Training(**arguments["settings"]).model_dump()
        elif stage == "data":
            kept = corpora.validate_python(arguments["corpus"]).model_dump()
        elif stage == "decode":
            kept = [Decoding(**arguments["decoding"]).model_dump()]
            kept += [arguments["decoders"], arguments["best"]]
        else:
            names = ("picks", "rival_picks", "tokenize", "resamples", "confuse", "meaning")
            kept = [arguments.get(name) for name in names]
        return stage, label, json.dumps(kept, sort_keys=True)

    corpora = TypeAdapter(Corpus)
    presets = ["smoke", "quick", "large", "paper"]
    theirs = json.loads(released.run(f"{released.script} settings {' '.join(presets)}"))
    for preset in presets:
        plan = load_plan({"preset": preset}, ROOT / "tests/stored/params-0.1.yaml")
        now = {described(job.stage, job.label, job.arguments) for job in plan.every_job()}
        then = {
            described(stage, folder.partition("/")[2], arguments)
            for jobs in theirs[preset].values()
            for stage, folder, arguments in jobs
        }
        assert then <= now
        assert not {stage for stage, _, _ in now - then} & {"data", "train"}


def test_an_upgrade_deletes_nothing_and_takes_over_the_models(earlier):
    earlier.add_users_files()
    earlier.run("git init -q && git add -A && git commit -qm start")
    assert not earlier.jobs("dvc repro")  # it writes the lock, and notes the folders as its own
    earlier.run("git add -A && git commit -qm lock")
    before = earlier.contents(*FOLDERS)

    project = type(earlier)(earlier.folder)  # with the present code
    assert "dpage init . --upgrade" in project.run(project.AS_TYPED, ok=False)
    project.run("dpage init . --upgrade && git add -A && git commit -qm upgrade")
    project.run("dvc checkout --allow-missing")
    assert project.contents(*FOLDERS) == before

    assert project.run("dpage plan all --brief").count("it takes over models/") == 17
    project.make_quickly("all")
    # A history holds the seconds that training took, so no second training would give the same.
    old, new = (
        {path.read_bytes() for path in project.folder.glob(f"{root}/*/*/history.json")}
        for root in ("models", "jobs/models")
    )
    assert len(new) == 17 and new == old
    assert not project.jobs("dvc exp run")
    project.run("snakemake prune --cores 1")
    assert project.contents(*FOLDERS) == before
    assert len(dpage.load(project.one("models/toy/dpage-4-*")).paraphrase(["the cook"])[0]) == 4
