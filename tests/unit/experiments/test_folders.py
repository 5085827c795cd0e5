"""Finished jobs on disk: noticing damage, naming stale results, and copies for DVC."""

import json
import shutil
from base64 import b64encode
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest

from dpage import DpageError
from dpage.experiments import manifests
from dpage.experiments import run as running
from dpage.experiments.dvc import take_snapshot
from dpage.experiments.explain import explain
from dpage.experiments.folders import JOBS, SCRATCH, VERSIONED, publish
from dpage.experiments.gpus import own_gpu
from dpage.experiments.paper.targets import TARGETS
from dpage.experiments.prune import prunable, prune
from dpage.experiments.rules import Rules
from dpage.experiments.run import run_job
from dpage.experiments.specs import job_spec, spec_path, target_spec
from dpage.experiments.stages import data as data_stage
from dpage.experiments.target import NotSupplied, Target
from dpage.files import write_bytes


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
    manifests.write_manifest(made, facts | {"inputs": {}})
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
    shown = planned(decoding={"temperature": 0.5}).sections["sweeps"]
    assert shown == dict.fromkeys(["sweeps.csv", "sweeps.md", "sweeps.tex"], "swept")
    stale = planned(sweeps={"seeds": [2]}, plus={"lexicon": 1})
    reason = "sweeps.seeds [1] -> [2], plus.lexicon 2.0 -> 1"
    assert stale.out_of_date("sweeps") == reason
    assert stale.sections["sweeps"] == reason
    Path("results/smoke/sweeps/sweeps.md").unlink()
    assert planned().out_of_date("sweeps") == "results/smoke/sweeps/sweeps.md is missing"
    Path("results/smoke/sweeps/manifest.json").unlink()
    assert planned().out_of_date("sweeps") == "it has no manifest"


def test_the_page_takes_in_the_tables_and_figures_of_any_target(planned, monkeypatch):
    assert "english" not in planned().sections  # which this preset cannot make
    files = ["mine/a.md", "mine/b.png", "mine/c.jsonl"]
    monkeypatch.setitem(TARGETS, "mine", replace(TARGETS["sweeps"], files=files))
    before = planned().last_jobs["all"].fingerprint
    pretend_results(planned(), "mine")
    assert planned().sections["mine"] == {"a.md": "swept", "b.png": b64encode(b"swept").decode()}
    assert planned().last_jobs["all"].fingerprint != before


def test_the_page_shows_results_whose_corpus_is_not_supplied(planned, monkeypatch):
    def plan(params):
        raise NotSupplied("it needs a file")

    monkeypatch.setitem(TARGETS, "mine", Target(plan, ["mine/a.md", "mine/a.csv"], ()))
    write_bytes(Path("results/smoke/mine/a.md"), b"kept")
    assert planned().sections["mine"] == "results/smoke/mine/a.csv is missing"
    write_bytes(Path("results/smoke/mine/a.csv"), b"too")
    assert planned().sections["mine"] == {"a.md": "kept", "a.csv": "too"}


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


def test_prune_stops_at_a_slip_in_a_targets_section(planned):
    (model := JOBS / job(planned(), "train", "toy/no-noise").name).mkdir(parents=True)
    plan = planned(ablations={"unpooled": {"parent": "D-PAGE+4 distnct"}})
    with pytest.raises(DpageError, match=r"ablations\.unpooled: needs a parent"):
        prune(plan)
    assert model.exists()
    assert list(explain(plan, ["all"], brief=True))[-1].startswith("prune cannot run: ")


def test_prune_takes_old_scores_though_some_presets_have_no_english(planned, english_texts):
    (old := JOBS / "rewrites/english-outputs/outputs-0123456789ab").mkdir(parents=True)
    assert prunable(planned()) == [old]


def test_prune_stops_for_englishs_texts_only_if_it_has_jobs(planned, english_texts):
    model = SCRATCH / planned(preset="quick").jobs_of("english")[0].name
    for folder in (model, old := JOBS / "models/toy/old-0123456789ab"):
        folder.mkdir(parents=True)
    assert prunable(planned()) == [old]
    english_texts.rename("moved")
    with pytest.raises(DpageError, match=r"english\.folder: .* under the preset quick"):
        prune(planned())
    model.rmdir()
    assert prunable(planned()) == [old]


@pytest.fixture
def chain(planned, run, monkeypatch):
    """A finished split, model, search and score, each of which holds `chain.text`."""

    def write(out, **arguments):
        chain.found = [path.name for path in out.glob("[!.]*")]
        (out / "file").write_text(chain.text)
        if chain.text == "killed":
            raise KeyboardInterrupt

    def make(job, text):
        chain.text = text
        return run(plan, job)

    monkeypatch.setattr(running, "import_module", lambda name: SimpleNamespace(run=write))
    plan = planned()
    score = job(plan, "score", "syn-sub/vae-5")
    search = score.arguments["outputs"]
    jobs = [split(plan), search.arguments["model"], search, score]
    chain = SimpleNamespace(jobs=jobs, make=make, to_run=lambda: planned().to_run(jobs))
    for one in jobs:
        make(one, "first")
    return chain


@pytest.mark.parametrize("changed", range(3))
def test_the_jobs_after_one_that_is_made_with_other_bytes_run_again(planned, chain, changed):
    first, *after = chain.jobs[changed:]
    shutil.rmtree(SCRATCH / first.name, ignore_errors=True)
    shutil.rmtree(JOBS / first.name)
    chain.make(first, "second")
    assert chain.to_run() == after
    assert f"its input {first.name} has changed" in "\n".join(explain(planned(), ["all"], True))
    if after[1:]:
        with pytest.raises(DpageError, match="is out of date"):
            chain.make(after[1], "too early")
    for one in after:  # a model's spare copy does not serve either
        assert (chain.make(one, "second") / "file").read_text() == "second"
    assert not chain.to_run()


def test_a_split_or_a_model_that_comes_back_the_same_runs_nothing_else(chain):
    lost = chain.jobs[:2]
    for one in lost:
        shutil.rmtree(JOBS / one.name)
    assert chain.to_run() == lost
    chain.make(lost[0], "first")
    chain.make(lost[1], "not used, since there is a spare")
    assert not chain.to_run()


@pytest.mark.parametrize(("pairs", "found"), [("first", ["file"]), ("second", [])])
def test_a_training_goes_on_only_with_the_pairs_that_it_began_on(chain, pairs, found):
    data, model = chain.jobs[:2]
    for base in (JOBS, SCRATCH):
        shutil.rmtree(base / model.name)
    with pytest.raises(KeyboardInterrupt):
        chain.make(model, "killed")
    chain.make(data, pairs)
    chain.make(model, "second")
    assert chain.found == found


@pytest.mark.parametrize("when", ["before", "during"])
def test_a_users_file_that_is_edited_after_planning_is_refused(planned, run, monkeypatch, when):
    def edit(*arguments, **settings):
        Path("own.tsv").write_text("a\tc\n")

    Path("own.tsv").write_text("a\tb\n")
    plan = planned(corpora=["own"], data={"own": {"kind": "file", "path": "own.tsv"}})
    run(plan, job(plan, "download", "local/files"))
    edit() if when == "before" else monkeypatch.setattr(data_stage, "run", edit)
    with pytest.raises(DpageError, match=r"own\.tsv: has changed since this run was planned"):
        run(plan, job(plan, "data", "own/split"))
    assert not (JOBS / "data").exists()


def test_so_is_a_text_of_english(planned, run, english_texts, monkeypatch):
    monkeypatch.setattr(running, "import_module", lambda name: None)  # which spares torch's import
    plan = planned(preset="quick")
    (english_texts / "test.tsv").write_text("edited")
    (model,) = (one for one in plan.jobs_of("english") if one.stage == "english_model")
    with pytest.raises(DpageError, match=r"test\.tsv: has changed since"):
        run(plan, model)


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
