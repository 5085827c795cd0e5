"""Finished jobs on disk: noticing damage, naming stale results, and copies for DVC."""

import json
import shutil
from pathlib import Path

import pytest

from dpage import DpageError, provenance
from dpage.study.explain import explain
from dpage.study.folders import VERSIONED, publish
from dpage.study.gpus import own_gpu
from dpage.study.prune import prunable
from dpage.study.rules import Rules
from dpage.study.run import run_job
from dpage.study.snapshot import take_snapshot
from dpage.study.specs import job_spec, spec_path, target_spec
from dpage.study.targets import TARGETS


def job(plan, stage, label):
    return next(one for one in plan.jobs.values() if (one.stage, one.label) == (stage, label))


def split(plan):
    return job(plan, "data", "syn-sub/split")


def pretend_results(plan, target):
    made, spec = Path("made"), target_spec(plan, target)
    for name in TARGETS[target].files:
        (made / name).parent.mkdir(parents=True, exist_ok=True)
        (made / name).write_text("swept")
    facts = {"fingerprint": plan.last_jobs[target].fingerprint, "settings": spec["settings"]}
    provenance.write_manifest(made, facts | {"inputs": {}})
    publish(made, plan.results, plan.manifest(target))


@pytest.mark.parametrize(
    ("name", "text", "fault"),
    [
        ("train.tsv", "a\tb\n", "train.tsv is damaged"),
        ("test.labels", None, "test.labels is missing"),
        ("manifest.json", "{", "manifest.json is damaged"),
        ("manifest.json", "[]", "manifest.json is damaged"),
    ],
)
def test_a_damaged_job_runs_again_and_no_job_reads_it(planned, run, name, text, fault):
    plan = planned()
    path = run(plan, split(plan)) / name
    path.write_text(text) if text else path.unlink()
    plan = planned()
    assert f"will run: {path.parent}/{fault}" in "\n".join(explain(plan, ["all"], brief=True))
    with pytest.raises(DpageError, match=fault):
        run(plan, job(plan, "train", "syn-sub/vae"))


def test_the_plan_names_the_setting_that_makes_a_job_run_again(planned, run):
    plan = planned()
    folder = run(plan, split(plan))
    edited = planned(presets={"smoke": {"data": {"syn-sub": {"words": 9}}}})
    lines = list(explain(edited, ["all"], brief=True))
    assert f"jobs/{split(edited).name}: will run: words 8 -> 9" in lines
    assert lines[-2:] == ["prune would delete 1 folders:", f"  {folder}"]
    assert prunable(planned(preset="quick")) == []


def test_a_target_is_out_of_date_with_the_settings_that_differ(planned):
    assert planned().sections["sweeps"] is None
    pretend_results(planned(), "sweeps")
    assert planned(decoding={"temperature": 0.5}).sections["sweeps"] == "swept"
    stale = planned(sweeps={"seeds": [2]}, plus={"lexicon": 1})
    reason = "sweeps.seeds [1] -> [2], plus.lexicon 2.0 -> 1"
    assert stale.out_of_date("sweeps") == reason
    assert stale.sections["sweeps"].startswith("<p>Out of date: sweeps.seeds")
    Path("results/smoke/sweeps/sweeps.md").unlink()
    assert planned().out_of_date("sweeps") == "results/smoke/sweeps/sweeps.md is missing"
    Path("results/smoke/sweeps/manifest.json").unlink()
    assert planned().out_of_date("sweeps") == "it has no manifest"


def test_dvcs_copy_follows_the_plan_serves_in_place_of_a_job_and_is_never_the_last_to_go(
    planned, run
):
    plan = planned()
    folder, copy = run(plan, split(plan)), VERSIONED / "prepare" / split(plan).name
    take_snapshot(planned(), "prepare")
    (copy / "train.tsv").write_text("")
    take_snapshot(planned(), "prepare")
    shutil.rmtree(folder)
    assert planned().folder(split(plan)) == copy
    take_snapshot(planned(preset="quick"), "prepare")
    assert not copy.exists()
    assert planned().folder(split(plan)) == folder


def test_a_download_that_has_changed_since_is_named(planned, run, server):
    rules = [f"[X] ||| a{n} ||| b{n} ||| p=1\n" for n in range(40)]
    server.files["ppdb"] = "".join(rules).encode()
    ppdb = {"url": f"{server.url}/ppdb", "train": 9, "valid": 2, "test": 2}
    plan = planned(corpora=["ppdb"], data={"ppdb": ppdb})
    (path,) = json.loads(
        (run(plan, job(plan, "download", "ppdb/files")) / "fetched.json").read_text()
    )
    Path(path).write_text("".join(rules[:30]))
    with pytest.raises(DpageError, match=f"{path}: differs from what was downloaded"):
        run(plan, job(plan, "data", "ppdb/split"))


def test_no_edit_changes_the_file_that_a_running_job_reads(planned):
    paths = {spec_path(job_spec(plan, split(plan))) for plan in (planned(), planned(threads=2))}
    assert len(paths) == 2


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"revision": 0}, "code has changed"),
        ({"device": "cuda"}, "no GPU"),
        ({"stage": 1}, "not a job"),
    ],
)
def test_a_job_refuses_to_run_other_than_as_planned(planned, run, change, message):
    plan = planned()
    with pytest.raises(DpageError, match=message):
        run(plan, split(plan), **change)


def test_a_missing_spec_is_named():
    with pytest.raises(DpageError, match=r"nowhere\.json"):
        run_job(Path("nowhere.json"))


def test_jobs_claim_a_gpu_only_when_they_will_use_one_and_each_gets_its_own(shipped, tmp_path):
    shutil.copy(shipped.path, tmp_path)
    cpu, cuda = (Rules({"preset": "smoke", "device": device}) for device in ("cpu", "cuda"))
    assert [cpu.gpus("train"), cuda.gpus("train"), cuda.gpus("score")] == [0, 1, 0]
    with own_gpu(["0", "1"], tmp_path) as first:
        with own_gpu(["0", "1"], tmp_path) as second:
            assert (first, second) == ("0", "1")
        with own_gpu(["0", "1"], tmp_path) as third:
            assert third == "1"
