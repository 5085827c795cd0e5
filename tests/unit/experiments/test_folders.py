"""Jobs on disk: damage, changed inputs, resuming, stale results, pruning, and copies for DVC."""

import json
import shutil
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import pytest
from planned_jobs import run

from dpage import DpageError
from dpage.experiments import dvc
from dpage.experiments.explain import explain
from dpage.experiments.folders import JOBS, SCRATCH, VERSIONED, clear_scratch
from dpage.experiments.gpus import Share, shared_gpu
from dpage.experiments.manifests import write_manifest
from dpage.experiments.paper import stages
from dpage.experiments.prune import prunable
from dpage.experiments.run import run_job
from dpage.experiments.scaffold import lay_out
from dpage.files import write_bytes


def job(plan, stage, label):
    return next(one for one in plan.jobs.values() if (one.stage.name, one.label) == (stage, label))


def synthetic(plan):
    return job(plan, "synthesise", "syn-sub/synthetic")


def pretend(folder, text=b"made"):
    """A finished job."""
    write_bytes(folder / "tables.json", text)
    write_manifest(folder, {"fingerprint": folder.name[-12:], "settings": {}, "inputs": {}})
    return folder


def pretend_results(plan, target):
    results = plan.results[target]
    results.publish([pretend(plan.folder(one)) for one in results.last_jobs])


def section(plan, target):
    return plan.results["all"].last_jobs[-1].settings["sections"][target]


@pytest.mark.parametrize(
    ("name", "text", "fault"),
    [
        ("train.tsv", "a\tb\n", "train.tsv is damaged"),
        ("test.labels", None, "test.labels is missing"),
        ("manifest.json", "{", "manifest.json is damaged"),
        ("manifest.json", "[]", "manifest.json is damaged"),
    ],
)
def test_a_job_stops_at_a_damaged_input_and_says_what_to_do(planned, name, text, fault):
    plan = planned()
    path = (folder := run(plan, synthetic(plan))) / name
    path.write_text(text) if text else path.unlink()
    with pytest.raises(DpageError, match=f"{fault}.*; delete {folder}, or .* --forcerun {folder}"):
        run(plan, job(plan, "encode", "syn-sub/words"))


def test_the_plan_names_the_setting_that_makes_a_job_run_again(planned):
    plan = planned()
    folder = run(plan, synthetic(plan))
    edited = planned(presets={"smoke": {"data": {"syn-sub": {"words": 9}}}})
    lines = list(explain(edited, ["all"], brief=True))
    assert f"jobs/{synthetic(edited).name}: will run: words 8 -> 9" in lines
    assert lines[-2:] == ["prune would delete 1 folders:", f"  {folder}"]


def test_the_page_is_made_again_when_the_verdicts_on_paralex_change(planned):
    def page():
        return planned().results["all"].last_jobs[-1]

    fingerprints = {page().fingerprint}
    for text in (b"holds", b"does not hold"):
        write_bytes(Path("results/paralex/tables/claims.csv"), text)
        fingerprints.add(page().fingerprint)
    assert len(fingerprints) == 3 and Path(page().settings["paralex"]).exists()


def test_a_target_is_out_of_date_with_the_settings_that_differ(planned):
    assert section(planned(), "sweeps") == {}
    pretend_results(planned(), "sweeps")
    assert section(planned(decoding={"temperature": 0.5}), "sweeps") == {
        "folder": "results/smoke/sweeps"
    }
    stale = planned(sweeps={"seeds": [2]}, plus={"lexicon": 1})
    reason = "sweeps.seeds [1] -> [2], plus.lexicon 2.0 -> 1"
    assert section(stale, "sweeps") == {"out_of_date": reason}
    Path("results/smoke/sweeps/tables.json").unlink()
    missing = "results/smoke/sweeps/tables.json is missing"
    assert planned().results["sweeps"].out_of_date() == missing
    manifest = Path("results/smoke/sweeps/manifest.json")
    manifest.write_text(manifest.read_text().replace("tables.json", "sweeps.md"))
    assert planned().results["sweeps"].out_of_date() == "an earlier release made it"
    manifest.write_text("{")
    assert planned().results["sweeps"].out_of_date() == f"{manifest} is damaged"


def test_results_whose_corpus_is_not_supplied_stand(planned):
    pretend(Path("results/quick/pretrained"))
    plan = planned(preset="quick")
    assert section(plan, "pretrained") == {"folder": "results/quick/pretrained"}
    with pytest.raises(DpageError, match=r"quora/train.tsv.gz: no such file.*Paraphrasing-Data"):
        plan.jobs_of("pretrained")


def test_committed_results_do_not_stand_for_their_jobs(planned):
    pretend_results(planned(), "translators")
    shutil.rmtree(JOBS)
    plan = planned()
    assert not plan.results["translators"].out_of_date() and plan.why_publish("translators")
    assert plan.to_run("translators") == plan.jobs_of("translators")


def test_dvcs_copy_follows_the_plan_and_comes_back_as_the_job(planned):
    plan = planned()
    folder, copy = run(plan, synthetic(plan)), VERSIONED / "prepare" / synthetic(plan).name
    whole = (folder / "train.tsv").read_bytes()
    for damaged in (None, copy, folder):  # neither kind of damage spreads
        if damaged:
            (damaged / "train.tsv").write_text("")
        dvc.take_snapshot(planned(), "prepare")
        assert (copy / "train.tsv").read_bytes() == whole
    shutil.rmtree(folder)
    assert planned().folder(synthetic(plan)) == copy
    dvc.restore()
    dvc.take_snapshot(planned(preset="quick"), "prepare")
    assert not copy.exists() and (folder / "train.tsv").read_bytes() == whole


def test_a_download_that_has_changed_since_is_named(planned, server):
    rules = [f"[X] ||| a{n} ||| b{n} ||| p=1\n" for n in range(40)]
    server.files["ppdb"] = "".join(rules).encode()
    ppdb = {"url": f"{server.url}/ppdb", "train": 9, "valid": 2, "test": 2}
    plan = planned(corpora=["ppdb"], data={"ppdb": ppdb})
    fetched = run(plan, job(plan, "download", "ppdb/files")) / "fetched.json"
    (path,) = json.loads(fetched.read_text())
    Path(path).write_text("".join(rules[:30]))
    with pytest.raises(DpageError, match=f"{path}: differs from what was downloaded"):
        run(plan, job(plan, "split_corpus", "ppdb/split"))


def test_prune_takes_only_our_folders_and_models_only_when_told(planned):
    scores = pretend(JOBS / "scores/toy/old-0123456789ab")
    model = pretend(JOBS / "models/toy/old-0123456789ac")
    pretend(JOBS / job(planned(preset="quick"), "score", "meteor/copy").name)
    shutil.copytree(model, JOBS / "models/toy/best-202612310100")
    write_bytes(JOBS / "scores/toy/mine-202612310100/notes.txt", b"mine")
    write_bytes(SCRATCH / "models/toy/stopped-0123456789ad/checkpoint.safetensors", b"")
    assert prunable(planned()) == [scores]
    assert prunable(planned(), models=True) == [model, scores]


def test_prune_stops_at_a_slip_in_a_targets_section(planned):
    pretend(JOBS / job(planned(), "score", "toy/no-noise").name)
    plan = planned(ablations={"unpooled": {"parent": "D-PAGE+4 distnct"}})
    with pytest.raises(DpageError, match=r"ablations\.unpooled: needs a parent"):
        prunable(plan)


@pytest.fixture
def chain(planned, monkeypatch):
    """A finished corpus, model, search and score, each of which holds `chain.text`."""

    def write(out, **arguments):
        chain.found = [path.name for path in out.glob("[!.]*")]
        (out / "file").write_text(chain.text)
        if chain.text == "killed":
            raise KeyboardInterrupt

    def remake(job, text):
        chain.text = text
        clear_scratch()
        shutil.rmtree(JOBS / job.name, ignore_errors=True)
        folder = run(plan, job)
        if job is jobs[0]:
            remake(model.arguments["encoded"], text)
        return folder

    def to_run():
        now = planned()
        return [one for one in jobs if now.will_run(one)]

    monkeypatch.setattr("dpage.experiments.run.resolve_name", lambda name: write)
    plan = planned()
    score = job(plan, "score", "syn-sub/vae-5")
    search = score.arguments["outputs"]
    model = search.arguments["model"]
    jobs = [synthetic(plan), model, search, score]
    chain = SimpleNamespace(jobs=jobs, remake=remake, to_run=to_run)
    for one in jobs:
        remake(one, "first")
    return chain


@pytest.mark.parametrize("changed", range(3))
def test_no_job_builds_on_one_that_was_made_from_something_since_changed(chain, changed):
    first, *after = chain.jobs[changed:]
    chain.remake(first, "second")
    assert chain.to_run() == after
    if after[1:]:
        with pytest.raises(DpageError, match=f"was made from jobs/{first.name}, which has changed"):
            chain.remake(after[1], "too early")
    for one in after:
        chain.remake(one, "second")
    assert not chain.to_run()


def test_a_lost_corpus_costs_no_training_but_a_lost_model_outdates_its_outputs(chain):
    corpus, model, *after = chain.jobs
    shutil.rmtree(JOBS / corpus.name)
    assert chain.to_run() == [corpus]
    chain.remake(corpus, "first")
    shutil.rmtree(JOBS / model.name)
    assert chain.to_run() == [model, *after]


@pytest.mark.parametrize(("pairs", "found"), [("first", ["file"]), ("second", [])])
def test_a_training_goes_on_only_with_the_pairs_that_it_began_on(chain, pairs, found):
    corpus, model = chain.jobs[:2]
    with pytest.raises(KeyboardInterrupt):
        chain.remake(model, "killed")
    assert not (JOBS / model.name).exists()
    chain.remake(corpus, pairs)
    chain.remake(model, "second")
    assert chain.found == found


def test_a_model_that_no_snakemake_has_seen_finished_is_not_trained_again(planned, chain):
    model = chain.jobs[1]
    chain.remake(model, "second")
    shutil.rmtree(JOBS / model.name)  # as Snakemake does, if it planned before the job ended
    chain.text = "third"
    assert (run(planned(), model) / "file").read_text() == "second"
    clear_scratch()
    assert not (SCRATCH / model.name).exists() and (JOBS / model.name / "file").exists()


@pytest.mark.parametrize("when", ["before", "during"])
def test_a_users_file_that_is_edited_after_planning_is_refused(planned, monkeypatch, when):
    def edit(*arguments, **settings):
        Path("own.tsv").write_text("a\tc\n")

    Path("own.tsv").write_text("a\tb\n")
    plan = planned(corpora=["own"], data={"own": {"kind": "file", "path": "own.tsv"}})
    run(plan, job(plan, "download", "local/files"))
    step = "dpage.experiments.paper.steps.corpora.split"
    edit() if when == "before" else monkeypatch.setattr(step, edit)
    with pytest.raises(DpageError, match=r"own\.tsv: has changed since this run was planned"):
        run(plan, job(plan, "split_corpus", "own/split"))
    assert not (JOBS / "data").exists()


@pytest.mark.parametrize(
    ("inputs", "settings", "device", "message"),
    [
        ({}, {}, "cpu", "missing a required argument: 'pairs'"),
        ({"pairs": [Path(), Path()]}, {}, "cpu", "--pairs takes one folder, not 2"),
        ({"pairs": [Path("nowhere")]}, {}, "cpu", "nowhere: no such folder"),
        ({"pairs": [Path()]}, {"epoch": 1}, "cpu", "unknown key epoch; did you mean epochs"),
        ({"pairs": [Path()]}, {}, "cuda", "no GPU"),
    ],
)
def test_a_job_typed_wrongly_says_why(inputs, settings, device, message):
    with pytest.raises(DpageError, match=message):
        run_job(stages.TRAIN, Path("out"), inputs, settings, device)


def test_a_job_never_writes_over_a_users_folder():
    write_bytes(Path("mine/train.tsv"), b"mine")
    with pytest.raises(DpageError, match="mine: exists and is not an empty folder"):
        run_job(stages.SYNTHESISE, Path("mine"), {}, {"kind": "syn-sub"})


def test_jobs_spread_over_the_cards_offered_and_then_share_them(tmp_path):
    def claim(share):
        return jobs.enter_context(shared_gpu(["0", "1", "2"], share, tmp_path))

    with ExitStack() as jobs:
        assert [claim(Share(cards=2, slots=2)) for _ in range(4)] == ["0", "1", "0", "1"]
    with ExitStack() as jobs:
        assert claim(Share(cards=2, slots=2, alone=True)) == "0"
        assert [claim(Share(cards=2, slots=2)) for _ in range(2)] == ["1", "1"]


def test_init_keeps_the_users_params_and_lines_and_replaces_no_other_file():
    Path("params.yaml").write_text("mine")
    Path(".gitignore").write_text("/mine\n")
    lay_out(Path())
    assert Path("params.yaml").read_text() == "mine"
    assert {"/mine", "/jobs/"} < set(Path(".gitignore").read_text().split())
    Path("Snakefile").write_text("edited")
    with pytest.raises(DpageError, match="Snakefile: exists and differs"):
        lay_out(Path())
