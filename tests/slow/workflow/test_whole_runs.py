"""Runs that need a project of their own, on the shortest lists that make every table."""

import csv
import gzip
import io
import json
import subprocess
import tarfile
import time
from contextlib import suppress
from itertools import product

import psutil

FEW = {"depths": [2], "patterns": [2], "synthetic": []}
WORDS = ["red", "green", "blue", "black", "white", "grey"]


def test_snakemake_after_dvc_runs_nothing_and_an_experiment_only_decodes(new_project, commands):
    project = new_project(**FEW)
    assert project.jobs("dvc repro")["training"] == 5
    assert not project.jobs(commands[0])
    project.commit()
    jobs = project.jobs("dvc exp run -S decoding.beam=2")
    assert jobs["decoding"] and not jobs["training"]
    project.assert_complete()


def test_after_sigkill_the_same_command_finishes_on_a_users_own_file(new_project, commands):
    own = {"mine": {"kind": "file", "path": "my pairs.csv", "test": 8}}
    training = {"epochs": 12, "checkpoint_seconds": 0}
    project = new_project(**FEW, data=own, training=training)
    project.edit(presets={"smoke": {"corpora": ["mine"]}})
    rows = [f"a {a} {b} {c};one {c} {b} {a}" for a, b, c in product(WORDS, repeat=3)]
    text = "\ufeffMy pairs;\r\nSource;Target\r\n" + "\r\n".join(rows)
    (project.folder / "my pairs.csv").write_text(text, encoding="utf-8", newline="")

    options = {"cwd": project.folder, "env": project.environment, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(commands[0].split(), **options) as run:
        while not list(project.folder.glob("scratch/models/*/*/checkpoint.safetensors")):
            assert run.poll() is None
            time.sleep(0.005)
        for process in reversed(psutil.Process(run.pid).children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                process.kill()
        run.kill()

    assert "resuming at epoch" in project.run(commands[0])
    project.assert_complete()
    for history in project.folder.glob("models/mine/*/history.json"):
        assert [e["epoch"] for e in json.loads(history.read_text())["epochs"]] == [*range(1, 13)]


def test_the_paper_preset_runs_from_download_to_tables(new_project, commands, server):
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
        **FEW,
        preset="paper",
        training={"embedding": 8, "hidden": 8, "epochs": 2},
        data={name.split(".")[0]: {"url": f"{server.url}/{name}"} | sizes for name in server.files},
    )
    project.edit(presets={"paper": {"patterns": [2]}})
    project.run(commands[0])

    project.assert_complete("paper")
    assert sorted(server.requests) == sorted(server.files)
    with (project.folder / "results/paper/tables/table02.csv").open() as file:
        table = list(csv.DictReader(file))
    assert {(row["corpus"], row["recipe"], row["paper_bleu"]) for row in table} == {
        ("ppdb", "paper", "0.164"),
        ("paralex", "paper", "0.351"),
    }
