"""The real `dvc` on a project that Snakemake has finished."""

import csv
import json
import re
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]
KEPT = ("data", "models", "jobs", "results/smoke")
BEAM = {"wide": {"parent": "D-PAGE-2", "decoding": {"beam": 7}}}


@pytest.fixture(scope="module")
def locked(finished, tmp_path_factory):
    """After a first `dvc exp run`, which had no lock, and a push."""
    project = finished.copy(tmp_path_factory.mktemp("locked") / "project")
    project.edit(ablations=None)
    project.edit(ablations=BEAM)
    project.run("git commit -qam ablation")
    project.run(project.AS_TYPED)  # the page names the ablations as not yet run
    project.add_users_files()
    project.before = project.contents(*KEPT)
    project.first = project.jobs("dvc exp run")
    project.run("dvc remote add -d store ../store && dvc push")
    project.commit()
    return project


def test_with_no_lock_dvc_deletes_nothing_and_repeats_none_of_snakemakes_work(locked):
    assert not locked.first
    assert locked.contents(*KEPT) == locked.before


def test_with_a_lock_nothing_is_lost_and_an_out_of_date_target_is_named(locked, tmp_path):
    project = locked.copy(tmp_path / "copy")
    jobs = project.jobs("dvc repro workflow/dvc.yaml:run@ablations")
    assert jobs == {"decode": 1, "score": 1, "publish": 1}
    assert project.one(".versioned/ablations/models/toy/dpage-2-*/weights.safetensors")
    (project.folder / "data/new.csv").write_text("mine")
    folders = ("data", "models", "jobs", "results/smoke/ablations")
    before = project.contents(*folders)  # with two jobs that dvc.lock lacks

    jobs = project.jobs(
        "dvc exp run -n warm -S decoding.temperature=0.5 -S ablations.wide.decoding.beam=8"
    )
    assert jobs == {"decode": 1, "score": 1, "publish": 1}
    assert project.contents(*folders).items() >= before.items()
    assert project.one("results/smoke/tables/mine.tex") and project.one("results/smoke/notes.txt")
    reason = "ablations.wide.decoding.beam 7 -&gt; 8"
    assert f"is out of date: {reason}" in project.one("results/smoke/report.html").read_text()
    named = f"results/smoke/ablations is out of date: {reason.replace('&gt;', '>')}"
    assert named in project.output
    assert not project.jobs()
    assert named in project.output


def test_an_experiment_on_a_presets_own_value_trains_and_shows_its_metrics(locked, tmp_path):
    project = locked.copy(tmp_path / "copy")
    project.run("git rm -rq --cached results && git add -A && git commit -qm 'as git ignores it'")
    # The jobs are made beforehand, in one process: DVC then has to ask for just these.
    project.edit(presets={"smoke": {"sizes": {"real": {"epochs": 3}}}})
    project.make_quickly("all")
    project.run("git checkout . ")
    jobs = project.jobs("dvc exp run -n longer -S presets.smoke.sizes.real.epochs=3")
    assert jobs == {"publish": 1}
    results = json.loads(project.one("results/smoke/manifest.json").read_text())
    assert results["settings"]["sizes.real.epochs"] == 3

    (command,) = re.findall(r"^dvc exp show.*", (ROOT / "docs/workflow.md").read_text(), re.M)
    table = project.run(command)
    assert max(map(len, table.splitlines())) < 160
    rows = list(csv.DictReader(project.run("dvc exp show --only-changed --csv").splitlines()))
    (longer,), baseline = [row for row in rows if row["Experiment"] == "longer"], rows[1]
    metrics = json.loads(project.one("results/smoke/metrics.json").read_text())
    assert float(longer["plus.bleu"]) == metrics["toy"]["D-PAGE+2 distinct"]["bleu"]
    assert float(longer["plus.bleu"]) != float(baseline["plus.bleu"])


def test_a_fresh_clone_trains_everything_unless_it_pulls(locked, tmp_path):
    clone = locked.clone(tmp_path / "clone")
    clone.assert_complete()
    assert clone.jobs()["train_model"] == 5
    clone.run(f"dvc remote modify store url '{locked.folder.parent / 'store'}' && dvc pull")
    assert not clone.jobs()
    clone.edit(decoding={"temperature": 0.5})
    assert clone.jobs("dvc repro") == {"decode": 1, "score": 1, "publish": 1}
    clone.edit(decoding={"temperature": 1.0})
    assert clone.jobs() == {"publish": 1}


@pytest.mark.parametrize("command", ["dvc repro", "dvc exp run"])
def test_the_committed_lock_needs_no_cache_and_no_remote(copy, command):
    shutil.copy(ROOT / "dvc.lock", copy.folder)
    copy.add_users_files()
    copy.run("git add -A && git commit -qm lock")
    before = copy.contents(*KEPT)
    assert not copy.jobs(command)
    assert copy.contents(*KEPT) == before
    assert copy.one(".versioned/train/models/toy/noise-*/weights.safetensors")
