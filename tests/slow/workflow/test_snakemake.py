"""A finished project, disturbed in the ways that a user would."""

import csv
import gzip
import io
import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
import time
import zipfile
from base64 import urlsafe_b64encode
from contextlib import suppress
from itertools import pairwise, product
from pathlib import Path
from statistics import fmean

import psutil
import pytest
import yaml

import dpage

WORDS = ["red", "green", "blue", "black", "white", "grey"]


def test_the_command_as_typed_makes_everything_once(finished):
    assert finished.first["train_model"] == 5
    finished.assert_complete()
    assert "toy" in (finished.folder / "results/smoke/tables/table01.md").read_text()
    with finished.one("results/smoke/tables/evidence.csv").open() as file:
        (row,) = (row for row in csv.DictReader(file) if row["system"] == "D-PAGE-2")
    assert row["agreement"]  # which needs the score's input `alone`
    assert "Nothing to be done" in finished.run(finished.STOCK)
    assert "dpage: warning" not in finished.output


def test_jobs_and_targets_have_manifests_logs_and_benchmarks(finished):
    model = json.loads(finished.one("jobs/models/toy/noise-*/manifest.json").read_text())
    assert model["settings"]["epochs"] == 2 and "weights.safetensors" in model["files"]
    assert [name.split("/")[0] for name in model["inputs"]] == ["data", "encoded"]
    assert model["libraries"]["torch"] and model["hardware"]["processor"]
    results = json.loads(finished.one("results/smoke/manifest.json").read_text())
    assert results["settings"]["sizes.real.epochs"] == 2
    assert "tables/evidence.md" in results["files"]
    assert "epoch" in finished.one("logs/models/toy/noise-*.log").read_text()
    assert "max_rss" in finished.one("logs/models/toy/noise-*.benchmark.tsv").read_text()


def test_the_graph_of_rules_is_the_papers_pipeline(finished):
    graph = finished.run("snakemake --rulegraph")
    names = dict(re.findall(r'(\d+)\[label = "(\w+)"', graph))
    edges = {(names[a], names[b]) for a, b in re.findall(r"(\d+) -> (\d+)", graph)}
    chain = [
        "download",
        "split_corpus",
        "encode",
        "train_model",
        "decode",
        "score",
        "gather",
        "tables",
    ]
    chain += ["page", "publish", "all"]
    assert set(names.values()) == {*chain, "figures", "time_model"}
    assert edges >= set(pairwise(chain))


def test_snakemakes_report_holds_the_tables_and_figures(copy):
    copy.run("snakemake --report all.zip")
    names = {Path(name).name for name in zipfile.ZipFile(copy.folder / "all.zip").namelist()}
    assert names >= {"table01.csv", "evidence.md", "figure2.png", "tradeoff.png"}


def test_a_dry_run_and_a_plan_write_and_delete_nothing(copy):
    copy.edit(decoding={"beam": 6}, threads=2, ablations=None)
    copy.edit(ablations={})  # the shipped ones need a D-PAGE+4, and without it prune would stop
    folders = [path.name for path in copy.folder.iterdir() if path.name != ".snakemake"]
    before = copy.contents(*folders)
    jobs = copy.jobs()
    assert (jobs["train_model"], jobs["decode"]) == (0, 9)  # two more use no beam
    plan = copy.run("dpage plan all")
    assert plan.count("will run: beam 5 -> 6") >= 2
    assert "prune would delete" in plan
    assert copy.contents(*folders) == before
    assert {path.name for path in copy.folder.iterdir()} == {*folders, ".snakemake"}


def test_a_damaged_input_stops_the_run_and_making_it_again_trains_nothing(copy):
    pairs = copy.one("jobs/data/toy/*/test.tsv")
    whole = pairs.read_bytes()
    pairs.write_bytes(whole[:99])
    copy.edit(decoding={"temperature": 0.5})
    said = copy.run(copy.AS_TYPED, ok=False)
    (folder,) = re.findall(r"test.tsv is damaged .*; delete (\S+), or", said)
    shutil.rmtree(copy.folder / folder)
    assert copy.jobs() == {"split_corpus": 1, "decode": 1, "score": 1, "publish": 1}
    copy.run("snakemake prepare --cores 1")
    assert pairs.read_bytes() == whole
    assert copy.jobs() == {"decode": 1, "score": 1, "publish": 1}


def test_file_times_never_matter(copy, finished):
    newest_first = sorted(copy.folder.glob("jobs/*/*/*/.snakemake_timestamp"), key=os.path.getmtime)
    for age, path in enumerate(newest_first):
        os.utime(path, (1e9 - age, 1e9 - age))
    assert not copy.jobs()
    forced = copy.jobs(f"{copy.AS_TYPED} --dry-run --forcerun train_model")
    assert finished.first - forced == {"split_corpus": 1, "score": 1}  # Copy's, which has no model


def test_a_model_that_is_forced_or_deleted_is_trained_and_what_follows_it_runs(copy):
    model = copy.one("jobs/models/toy/noise-*")
    following = {"train_model": 1, "decode": 1, "score": 1, "publish": 1}
    assert copy.jobs(f"{copy.AS_TYPED} --forcerun {model.relative_to(copy.folder)}") == following
    assert "epoch 2/2" in copy.output
    shutil.rmtree(model)
    assert copy.jobs() == following


def test_a_job_that_outlived_its_snakemake_is_kept(copy):
    model = copy.one("jobs/models/toy/noise-*").relative_to(copy.folder)
    (copy.folder / model / ".snakemake_timestamp").unlink()
    marker = copy.folder / ".snakemake/incomplete" / urlsafe_b64encode(bytes(model)).decode()
    marker.write_text('{"external_jobid": null}')
    assert not copy.jobs() and not marker.exists()


def test_the_manuals_own_rule_gets_a_model_and_a_systems_outputs(copy):
    guide = (Path(__file__).parents[3] / "docs/extending.md").read_text("utf-8")
    (rule,) = re.findall(r"```python\n(rule .*?)```", guide, re.DOTALL)
    with (copy.folder / "Snakefile").open("a") as file:
        file.write(f"\n\n{rule}".replace("D-PAGE+4", "D-PAGE+2").replace("Beam-4", "Beam-2"))
    assert not copy.jobs("snakemake my_analysis --cores 1")
    copy.run("snakemake my_analysis --cores 1 --forcerun pick_outputs")
    assert "rule my_analysis" in copy.output
    scores = json.loads(copy.one("results/smoke/mine/beam.json").read_text())
    metrics = json.loads(copy.one("results/smoke/metrics.json").read_text())
    assert fmean(scores["bleu"]) == pytest.approx(metrics["toy"]["Beam-2"]["bleu"], rel=1e-4)
    assert "the big car\n  1  " in copy.one("results/smoke/mine/example.txt").read_text()


def test_a_clusters_node_runs_the_job_that_it_is_sent(copy):
    """With the options that Snakemake gives a node."""
    scores = copy.one("jobs/scores/toy/copy-*/scores.json")
    whole = scores.read_bytes()
    scores.write_text("{")
    wildcards = f"corpus=toy,name=copy,key={scores.parent.name[-12:]}"
    job = f"--target-jobs score:{wildcards} --allowed-rules score"
    copy.run(f"python -m snakemake {job} --mode remote --force --cores 1")
    assert scores.read_bytes() == whole


def test_tables_that_are_deleted_edited_or_put_back_by_git_are_written_again(copy):
    copy.commit()
    copy.one("results/smoke/tables/evidence.md").unlink()
    assert copy.jobs() == {"publish": 1}
    copy.run("git checkout results && echo 1 >> results/smoke/tables/table01.csv")
    assert copy.jobs() == {"publish": 1}
    copy.edit(scoring={"resamples": 7})
    copy.make_quickly("all")
    copy.run("git checkout results")
    assert copy.jobs() == {"publish": 1}
    assert "scoring.resamples 200 -> 7" in copy.output
    manifest = json.loads((path := copy.one("results/smoke/manifest.json")).read_text())
    manifest["files"]["tables/retired.csv"] = "a checksum"
    path.write_text(json.dumps(manifest))
    (retired := path.parent / "tables/retired.csv").touch()
    assert copy.jobs(copy.AS_TYPED) == {"publish": 1} and not retired.exists()


def test_after_sigkill_the_same_command_finishes_an_ablation(copy):
    entry = {"parent": "D-PAGE-2", "training": {"epochs": 12, "checkpoint_seconds": 0}}
    copy.edit(ablations=None)
    copy.edit(ablations={"longer": entry})
    command = "snakemake ablations --cores 2"
    options = {"cwd": copy.folder, "env": copy.environment, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command.split(), **options) as run:
        while not list(copy.folder.glob("scratch/models/*/*/checkpoint.safetensors")):
            assert run.poll() is None
            time.sleep(0.005)
        for process in reversed(psutil.Process(run.pid).children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                process.kill()
        run.kill()

    assert copy.jobs(command)["train_model"] == 1
    assert "resuming at epoch" in copy.output
    history = json.loads(copy.one("jobs/models/toy/longer-*/history.json").read_text())
    assert [epoch["epoch"] for epoch in history["epochs"]] == [*range(1, 13)]
    assert "longer,D-PAGE-2," in copy.one("results/smoke/ablations/ablations.csv").read_text()
    assert "results/smoke is out of date: content of ablations/tables.json" in copy.output


def test_pruning_removes_only_the_jobs_that_are_no_longer_named(copy, tmp_path):
    copy.add_users_files()
    copy.edit(plus={"lexicon": 1}, ablations=None)
    copy.edit(ablations={})  # the shipped ones need a D-PAGE+4, and without it prune would stop
    (tmp_path / "my env").symlink_to(Path(sys.executable).parents[1])
    prune = f"'{tmp_path}/my env/bin/python' -m snakemake prune --cores 1"
    copy.run(f"{prune} --config 'plus={{lexicon: 2}}'")
    assert len(list(copy.folder.glob("jobs/outputs/toy/dpage-plus-*"))) == 3
    copy.run(prune)
    assert not list(copy.folder.glob("jobs/outputs/toy/dpage-plus-*"))
    assert re.findall(r"removed (\S+)-", copy.run("dpage prune --models")) == [
        "jobs/models/toy/dpage-plus-2"
    ]
    assert copy.one("jobs/notes.txt") and copy.one("models/mine/config.json")


def test_deleting_an_experiments_folder_and_its_rules_removes_it(new_project):
    project = new_project()
    package = shutil.copytree(Path(dpage.__file__).parent, project.folder / "src/dpage")
    project.environment["PYTHONPATH"] = str(project.folder / "src")
    params = yaml.safe_load(project.one("params.yaml").read_text())
    for name in ("english", "pretrained", "augmentation"):
        shutil.rmtree(package / "experiments" / name)
        project.run(f"rm workflow/rules/{name}.smk && sed -i.old /{name}.smk/d Snakefile")
        del params["presets"]["quick"]["defaults"][name]
    project.one("params.yaml").write_text(yaml.safe_dump(params))
    assert project.jobs()["train_model"] == 5


def test_a_misspelt_key_stops_the_run_before_any_job(copy):
    copy.edit(decoding={"beem": 3})
    last = copy.run(copy.AS_TYPED, ok=False).splitlines()[-1]
    assert re.fullmatch(
        r"dpage: params.yaml, line \d+: decoding: unknown key beem; .* beam\?", last
    )
    assert "Traceback" not in copy.output


def test_a_users_own_file_is_studied_and_renaming_it_runs_nothing(new_project):
    own = {"kind": "file", "path": "data/my pairs.csv", "test": 8}
    project = new_project(corpora=["mine"], data={"mine": own})
    rows = [f"a {a} {b} {c};one {c} {b} {a}" for a, b, c in product(WORDS, repeat=3)]
    text = "\ufeffMy pairs;\r\nSource;Target\r\n" + "\r\n".join(rows)
    (project.folder / "data").mkdir()
    (project.folder / own["path"]).write_text(text, encoding="utf-8", newline="")
    project.make_quickly("all")
    assert "mine" in project.one("results/smoke/tables/table01.md").read_text()
    (project.folder / own["path"]).rename(project.folder / "renamed.csv")
    project.edit(data={"mine": {"path": "renamed.csv"}})
    assert not project.jobs()
    project.edit(corpora=["ours"], data={"ours": own | {"path": "renamed.csv"}})
    assert project.jobs() == {"publish": 1}


def test_the_paper_preset_runs_from_download_to_tables(new_project, server):
    pairs = [(f"the {a} {b}", f"a {b} {a} one") for a, b in product(WORDS, repeat=2)]
    lines = "".join(
        f"[NP] ||| {a} ||| {b} ||| p(e|f)=1 ||| 0-0 ||| Equivalence\n" for a, b in pairs
    )
    server.files["ppdb.gz"] = gzip.compress(lines.encode())
    questions = "".join(f"{a} ?\t{b} ?\t0-0 1-1\n" for a, b in pairs).encode()
    with tarfile.open(fileobj=(archive := io.BytesIO()), mode="w:gz") as tar:
        member = tarfile.TarInfo("wikianswers-paraphrases-1.0/word_alignments.txt")
        member.size = len(questions)
        tar.addfile(member, io.BytesIO(questions))
    server.files["paralex.tar.gz"] = archive.getvalue()

    sizes = {"train": 25, "valid": 4, "test": 6}
    project = new_project(
        preset="paper",
        presets={"paper": {"more_patterns": []}},
        training={"embedding": 8, "hidden": 8, "epochs": 2},
        data={name.split(".")[0]: {"url": f"{server.url}/{name}"} | sizes for name in server.files},
    )
    project.run("snakemake --cores 2 --until download")
    assert sorted(server.requests) == sorted(server.files)
    project.make_quickly("all")

    project.assert_complete("paper")
    with (project.folder / "results/paper/tables/table02.csv").open() as file:
        table = [row for row in csv.DictReader(file) if not row["corpus"].startswith("paper:")]
    assert {(row["corpus"], row["recipe"], row["paper_bleu"]) for row in table} == {
        ("ppdb", "paper", "0.164"),
        ("paralex", "paper", "0.351"),
    }
