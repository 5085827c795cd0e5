"""How jobs claim and share a card. The tests marked `gpu` need a real one: `pytest -m gpu`."""

import csv
import json
import re

import pytest
import torch

import dpage


def claims(project, options=""):
    """By rule: its GPU resources, and the options of its command that concern them."""
    printed = project.run(f"{project.AS_TYPED} --dry-run --forceall --printshellcmds {options}")
    jobs = re.findall(r"(?ms)^rule (\w+):.*?resources: (.*?)$.*?dpage job (.*?)$", printed)
    return {
        rule: re.findall(r"gpu\w*=\d+|--(?:gpus|jobs-per-gpu) \d+|--exclusive", resources + command)
        for rule, resources, command in jobs
    }


def test_jobs_share_the_one_card_except_to_be_timed(copy):
    found = claims(copy, "--config device=cuda jobs_per_gpu=3")
    options = ["--gpus 1", "--jobs-per-gpu 3"]
    assert found["train_model"] == found["decode"] == ["gpu=0", "gpu_slots=1", *options]
    assert found["time_model"] == ["gpu=0", "gpu_slots=3", *options, "--exclusive"]
    assert found["encode"] == found["score"] == []


def test_on_slurm_each_job_asks_for_a_whole_card(copy, tmp_path):
    """Stand-ins for SLURM's commands note what is submitted, and end the run."""
    for name in ("sbatch", "squeue", "sacct", "sacctmgr", "sinfo", "scancel", "sshare"):
        noting = f'echo "$*" >> "{tmp_path}/submitted"; exit 1' if name == "sbatch" else ""
        (tmp_path / name).write_text(f"#!/bin/sh\n{noting}\n")
        (tmp_path / name).chmod(0o755)
    copy.environment["PATH"] += f":{tmp_path}"
    model = copy.one("jobs/models/toy/noise-*").relative_to(copy.folder)
    options = "--profile profiles/slurm --retries 0 --config device=cuda"
    copy.run(f"snakemake {model} --force {options}", ok=False)
    assert re.search(r"rule_train_model.* --gpus=1 ", (tmp_path / "submitted").read_text())


@pytest.mark.gpu
def test_the_users_command_trains_and_times_on_the_card(new_project):
    project = new_project(device="cuda")
    project.run(project.AS_TYPED)
    project.assert_complete()
    card = torch.cuda.get_device_name()
    for path in project.folder.glob("jobs/models/*/*/manifest.json"):
        assert json.loads(path.read_text())["hardware"]["gpu"] == card
    with project.one("results/smoke/tables/table09.csv").open() as file:
        assert {row["hardware"] for row in csv.DictReader(file)} == {card}


@pytest.mark.gpu
@pytest.mark.parametrize("options", [{}, {"contrast": 2}, {"distinct": False, "search": "diverse"}])
def test_a_model_writes_on_the_card_what_it_writes_on_the_cpu(trained, options):
    texts = ["Kakaka bought 1000 books.", "Milo bought 1234 maps."]
    on_cpu, on_gpu = (
        dpage.load(trained, on).paraphrase(texts, **options) for on in ("cpu", "cuda")
    )
    assert on_gpu == on_cpu


@pytest.mark.gpu
def test_the_check_passes_on_the_card(cli):
    done = cli("bench", "--check")
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["device"] == torch.cuda.get_device_name()
