"""Snakemake and DVC share one graph: the whole `smoke` preset is run once, then disturbed."""

import json
import shutil
import sys
from pathlib import Path

import pytest

MODELS = 9 + 2 * 4  # on the real corpus, and on each synthetic one


@pytest.fixture(scope="module")
def finished(new_project, commands):
    project = new_project(device="auto")
    project.first = project.jobs(commands[0])
    project.second = project.jobs("dvc repro")
    project.run("dvc remote add -d store ../store && dvc push")
    project.commit()
    return project


@pytest.fixture
def copy(finished, tmp_path):
    return type(finished)(shutil.copytree(finished.folder, tmp_path / "a copy"))


def test_the_command_as_typed_makes_everything(finished):
    assert finished.first["training"] == MODELS
    finished.assert_complete()
    assert "toy" in (finished.folder / "results/smoke/tables/table01.md").read_text()


def test_dvc_and_stock_snakemake_then_run_nothing(finished, commands):
    assert not finished.second
    assert "Nothing to be done" in finished.run(commands[1])


def test_dvc_shows_metrics_and_changed_parameters(copy):
    assert "D-PAGE-4" in json.dumps(json.loads(copy.run("dvc metrics show --json")))
    copy.edit(decoding={"beam": 3})
    assert "decoding.beam" in copy.run("dvc params diff")


def test_a_new_beam_size_decodes_again_and_trains_nothing(copy, finished):
    copy.edit(decoding={"beam": 6})
    jobs = copy.jobs()
    assert (jobs["training"], jobs["decoding"]) == (
        0,
        finished.first["decoding"] - 2,
    )  # two use no beam


def test_one_more_k_trains_one_model_for_each_corpus(copy):
    copy.edit(patterns=[2, 3, 4, 8])
    assert copy.jobs()["training"] == 1


def test_a_fresh_clone_trains_everything_unless_it_pulls(finished, tmp_path):
    clone = finished.clone(tmp_path / "clone")
    clone.assert_complete()
    assert clone.jobs()["training"] == MODELS
    clone.run(f"dvc remote modify store url '{finished.folder.parent / 'store'}' && dvc pull")
    assert not clone.jobs()
    clone.edit(training={"dropout": 0.2})
    assert clone.jobs()["training"] == MODELS


def test_a_deleted_model_is_published_again_without_training(copy):
    (model,) = (copy.folder / "models/toy").glob("noise-*")
    weights = (model / "weights.safetensors").read_bytes()
    shutil.rmtree(model)
    output = copy.run("snakemake train --cores 2")
    assert "already trained" in output and "epoch" not in output
    assert (model / "weights.safetensors").read_bytes() == weights


def test_an_ablation_needs_only_an_entry(copy):
    entry = {"parent": "D-PAGE-2", "training": {"input_feeding": True}}
    copy.edit(ablations=None)
    copy.edit(ablations={"fed": entry})
    assert copy.jobs("snakemake ablations --cores 2")["training"] == 1
    table = (copy.folder / "results/smoke/ablations/ablations.csv").read_text()
    assert "fed,D-PAGE-2,input_feeding=true" in table


def test_pruning_removes_only_what_is_no_longer_named(copy, tmp_path):
    (copy.folder / "data/toy/notes").mkdir()
    copy.edit(depths=[1, 2])
    (tmp_path / "my env").symlink_to(Path(sys.executable).parents[1])
    prune = f"'{tmp_path}/my env/bin/python' -m snakemake prune --cores 1"
    copy.run(f"{prune} --config 'depths=[4]'")
    assert list(copy.folder.glob("models/toy/seq2seq-l4-*/"))
    copy.run(prune)
    assert not list(copy.folder.glob("**/toy/seq2seq-l4-*/"))
    assert list(copy.folder.glob("models/toy/seq2seq-l1-*/"))
    assert (copy.folder / "data/toy/notes").exists()
    assert copy.jobs() == {"writing": 1}


def test_tables_that_git_puts_back_do_not_pass_for_newer_ones(copy):
    copy.edit(depths=[1, 2])
    copy.run("snakemake all --cores 1 && git checkout results")
    assert copy.jobs() == {"writing": 1}


def test_a_misspelt_key_stops_the_run_before_any_job(copy, commands):
    copy.edit(decoding={"beem": 3})
    output = copy.run(commands[0], ok=False)
    assert output.splitlines()[-1].endswith("decoding: unknown key beem; did you mean beam?")
    assert "Traceback" not in output
