"""A model's folder, and a copy that `dpage export` makes of it, hold none of the user's texts."""

import shutil
from pathlib import Path

import pytest

import dpage
from dpage import DpageError
from dpage.describe import held_out_summary, pattern_facts
from dpage.models.exporting import export
from dpage.models.store import read_model
from dpage.training.learner import Learner

STORED = Path(__file__).parents[1] / "stored"
PAIRS = STORED / "pairs.tsv"
SMALL = {"patterns": 2, "hidden": 8, "vocabulary": 20, "epochs": 1, "epoch_batches": 2}


def files_with_texts(folder, pairs=PAIRS):
    texts = pairs.read_bytes().replace(b"\t", b"\n").splitlines()
    contents = {path.name: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    return {name for name, content in contents.items() if any(t in content for t in texts)}


def test_the_held_out_texts_are_beside_the_folder(trained, pair_file):
    assert not files_with_texts(trained, pair_file)
    beside = trained.with_name("model.dpage-texts")
    assert files_with_texts(beside, pair_file) == {"test.tsv", "examples.txt"}


def test_inspect_asks_for_a_file_only_if_it_finds_no_texts(trained, tmp_path):
    assert pattern_facts(trained, None)[0]["examples"]
    assert pattern_facts(STORED / "format-2", None)[0]["examples"]
    alone = shutil.copytree(trained, tmp_path / "model")
    with pytest.raises(DpageError, match="give a file"):
        pattern_facts(alone, None)
    assert pattern_facts(alone, ["Bo bought 12 cups."])[0]["share"] == pytest.approx(0.5, abs=0.1)


def test_replacing_an_older_model_removes_its_texts_but_never_a_users_own_file(tmp_path):
    folder = shutil.copytree(STORED / "format-2", tmp_path / "model")
    shutil.copy(PAIRS, folder / "test.tsv")
    dpage.train(PAIRS, folder, overwrite=True, **SMALL)
    assert not files_with_texts(folder)
    (folder / "test.tsv").write_text("mine")
    dpage.train(PAIRS, folder, overwrite=True, **SMALL)
    assert (folder / "test.tsv").read_text() == "mine"


def test_a_stopped_run_leaves_no_texts(tmp_path, monkeypatch):
    folder = shutil.copytree(STORED / "format-1-unfinished", tmp_path / "model")
    monkeypatch.setattr(Learner, "update", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        dpage.train(PAIRS, folder, patterns=2, hidden=8, vocabulary=20, epochs=3, dropout=0)
    assert (folder / "dpage-training/checkpoint.safetensors").exists()
    assert not files_with_texts(folder)


def test_a_model_is_not_lost_if_nothing_can_be_written_beside_it(tmp_path, caplog):
    (tmp_path / "model.dpage-texts").write_text("in the way")
    dpage.train(PAIRS, tmp_path / "model", **SMALL)
    assert "the held-out texts were not kept" in caplog.text
    assert "no scores" in held_out_summary(tmp_path / "model")


@pytest.mark.parametrize("name", ["format-1", "format-2"])
def test_an_exported_lstm_is_the_same_model_without_the_texts(name, tmp_path):
    export(STORED / name, tmp_path / "shared")
    names = {path.name for path in (tmp_path / "shared").iterdir()}
    assert names == {"config.json", "vocabulary.json", "weights.safetensors"}
    assert not files_with_texts(tmp_path / "shared")
    copy, model = read_model(tmp_path / "shared"), read_model(STORED / name)
    assert (copy.files, copy.conventions) == (model.files, model.conventions)
