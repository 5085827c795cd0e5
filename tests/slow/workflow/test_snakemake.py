"""A finished project, disturbed in the ways that a user would."""

import csv
import gzip
import io
import json
import re
import shutil
import subprocess
import sys
import tarfile
import time
import zipfile
from contextlib import suppress
from itertools import pairwise, product
from pathlib import Path

import psutil

import dpage

WORDS = ["red", "green", "blue", "black", "white", "grey"]


def test_the_command_as_typed_makes_everything_once(finished):
    assert finished.first["training"] == 5
    finished.assert_complete()
    assert "toy" in (finished.folder / "results/smoke/tables/table01.md").read_text()
    assert "Nothing to be done" in finished.run(finished.STOCK)
    assert "dpage: warning" not in finished.output


def test_jobs_and_targets_have_manifests_logs_and_benchmarks(finished):
    model = json.loads(finished.one("jobs/models/toy/noise-*/manifest.json").read_text())
    assert model["settings"]["epochs"] == 2 and "weights.safetensors" in model["files"]
    assert [name.split("/")[0] for name in model["inputs"]] == ["data"]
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
    chain = ["download", "split_corpus", "train_model", "decode", "score", "report_paper", "all"]
    assert set(names.values()) == set(chain)
    assert edges >= set(pairwise(chain))


def test_snakemakes_report_holds_the_tables_and_figures(copy):
    copy.run("snakemake --report all.zip")
    names = {Path(name).name for name in zipfile.ZipFile(copy.folder / "all.zip").namelist()}
    assert names >= {"table01.csv", "evidence.md", "figure2.png", "tradeoff.png"}


def test_a_dry_run_and_a_plan_write_and_delete_nothing(copy):
    copy.edit(decoding={"beam": 6}, threads=2, ablations=None)
    copy.edit(ablations={})  # the shipped ones need a D-PAGE+4, and without it prune would stop
    copy.one("jobs/scores/toy/copy-*/scores.json").write_text("{")
    folders = [path.name for path in copy.folder.iterdir() if path.name != ".snakemake"]
    before = copy.contents(*folders)
    jobs = copy.jobs()
    assert (jobs["training"], jobs["decoding"]) == (0, 9)  # two more use no beam
    plan = copy.run("dpage plan all")
    assert plan.count("will run: beam 5 -> 6") >= 2
    assert "scores.json is damaged" in plan and "prune would delete" in plan
    assert copy.contents(*folders) == before
    assert {path.name for path in copy.folder.iterdir()} == {*folders, ".snakemake"}


def test_damaged_and_deleted_files_are_made_again_and_nothing_is_trained(copy):
    before = copy.contents("jobs/models", "results/smoke/tables")
    cut = [
        copy.one("jobs/data/toy/*/train.tsv"),
        copy.one("jobs/scores/toy/copy-*/scores.json"),
        copy.one("jobs/models/toy/vae-*/weights.safetensors"),
    ]
    whole = [path.read_bytes() for path in cut]
    for path, content in zip(cut, whole, strict=True):
        path.write_bytes(content[: len(content) // 2])
    shutil.rmtree(copy.one("jobs/models/toy/noise-*"))
    jobs = copy.jobs(copy.AS_TYPED)
    assert jobs == {"preparing": 1, "training": 2, "scoring": 1, "writing": 1}
    assert copy.output.count("already trained") == 2 and "epoch" not in copy.output
    assert "train.tsv is damaged" in copy.output
    assert [path.read_bytes() for path in cut] == whole
    assert copy.contents("jobs/models", "results/smoke/tables") == before


def test_the_jobs_after_a_model_that_is_trained_anew_run_again_in_the_same_run(copy):
    for base in ("jobs", "scratch"):
        shutil.rmtree(copy.one(f"{base}/models/toy/noise-*"))
    assert copy.jobs(copy.AS_TYPED) == {"training": 1, "decoding": 1, "scoring": 1, "writing": 1}
    assert not copy.jobs()


def test_a_clusters_node_runs_the_job_that_it_is_sent(copy):
    """With the options that Snakemake gives a node, and the spec that the login node wrote."""
    scores = copy.one("jobs/scores/toy/copy-*/scores.json")
    whole = scores.read_bytes()
    scores.write_text("{")
    job = f"--target-jobs score:job=toy/{scores.parent.name} --allowed-rules score"
    copy.run(f"python -m snakemake {job} --mode remote --force --cores 1")
    assert scores.read_bytes() == whole


def test_tables_that_are_deleted_edited_or_put_back_by_git_are_written_again(copy):
    copy.commit()
    copy.one("results/smoke/tables/evidence.md").unlink()
    assert copy.jobs() == {"writing": 1}
    copy.run("git checkout results && echo 1 >> results/smoke/tables/table01.csv")
    assert copy.jobs() == {"writing": 1}
    copy.edit(scoring={"resamples": 7})
    copy.make_quickly("all")
    copy.run("git checkout results")
    assert copy.jobs() == {"writing": 1}
    assert "scoring.resamples 200 -> 7" in copy.output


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

    assert copy.jobs(command)["training"] == 1
    assert "resuming at epoch" in copy.output
    history = json.loads(copy.one("jobs/models/toy/longer-*/history.json").read_text())
    assert [epoch["epoch"] for epoch in history["epochs"]] == [*range(1, 13)]
    assert "longer,D-PAGE-2," in copy.one("results/smoke/ablations/ablations.csv").read_text()
    assert "results/smoke (all) is out of date: section of ablations" in copy.output


def test_pruning_removes_only_the_jobs_that_are_no_longer_named(copy, tmp_path):
    copy.add_users_files()
    (copy.folder / "jobs/data/toy/notes").mkdir()
    copy.edit(plus={"lexicon": 1})
    (tmp_path / "my env").symlink_to(Path(sys.executable).parents[1])
    prune = f"'{tmp_path}/my env/bin/python' -m snakemake prune --cores 1"
    before = copy.contents("jobs")
    # With these short lists, there is no D-PAGE+4 for the shipped ablations to vary.
    assert "remove the section ablations" in copy.run(prune, ok=False)
    copy.edit(ablations=None)
    copy.edit(ablations={})
    copy.run(f"{prune} --config 'plus={{lexicon: 2}}'")
    assert copy.contents("jobs") == before
    listed = copy.run("dpage plan --brief").partition("prune would delete")[2]
    removed = re.findall(r"removed (\S+)", copy.run(prune))
    assert removed == re.findall(r"^  (\S+)$", listed, re.MULTILINE)
    assert len(removed) == 8 and all("dpage-plus" in folder for folder in removed)
    assert not any((copy.folder / folder).exists() for folder in removed)
    assert copy.one("jobs/data/toy/notes") and copy.one("models/mine/config.json")


def test_a_new_stage_or_target_is_one_file_and_one_line(new_project):
    project = new_project()
    study = (
        shutil.copytree(Path(dpage.__file__).parent, project.folder / "src/dpage") / "experiments"
    )
    project.environment["PYTHONPATH"] = str(project.folder / "src")
    (study / "stages/count.py").write_text(
        "from pathlib import Path\n"
        "def run(out, folder, source, name):\n"
        "    (out / name).parent.mkdir(exist_ok=True)\n"
        "    (out / name).write_text(str(len(Path(folder, source).read_text())))\n"
    )
    (study / "targets/size.py").write_text(
        "from dpage.experiments.jobs import Job\n"
        "from dpage.experiments.paper.planner import Setup\n"
        "from dpage.experiments.target import Target\n"
        "def plan(params):\n"
        "    job = Setup.of(params, 'syn-sub').data\n"
        "    for source, name in (('test.tsv', 'n'), ('n', 'size/digits')):\n"
        "        job = Job('count', 'syn-sub/n', {'folder': job, 'source': source, 'name': name})\n"
        "    return job\n"
        "TARGET = Target(plan, ['size/digits'], ())\n"
    )
    lines = {
        "stages": "STAGES['count'] = Stage(1, 'counts')",
        "targets": "from dpage.experiments.paper.targets import size; TARGETS['size'] = size.TARGET",
    }
    for package, line in lines.items():
        with (study / package / "__init__.py").open("a") as file:
            print(line, file=file)
    project.run("snakemake size --cores 1")
    count = project.one("jobs/counts/syn-sub/*/n").read_text()
    assert project.one("results/smoke/size/digits").read_text() == str(len(count))
    assert re.search(r"target size \(\w+\): up to date", project.run("dpage plan size"))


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
    assert project.jobs() == {"writing": 1}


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
        table = list(csv.DictReader(file))
    assert {(row["corpus"], row["recipe"], row["paper_bleu"]) for row in table} == {
        ("ppdb", "paper", "0.164"),
        ("paralex", "paper", "0.351"),
    }
