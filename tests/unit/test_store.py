import json
import shutil
from pathlib import Path

import pytest

import dpage
from dpage import DpageError

STORED = Path(__file__).parents[1] / "stored"


@pytest.mark.parametrize("name", ["format-1", "format-2"])
def test_a_stored_model_still_loads_and_says_the_same(name):
    expected = json.loads((STORED / f"{name}.json").read_text(encoding="utf-8"))
    assert dpage.load(STORED / name).paraphrase(list(expected)) == list(expected.values())


def test_a_run_stopped_in_format_1_ends_as_it_would_have_then(tmp_path, caplog):
    folder = shutil.copytree(STORED / "format-1-unfinished", tmp_path / "model")
    settings = {"patterns": 2, "hidden": 8, "vocabulary": 20, "epochs": 3, "dropout": 0}
    with caplog.at_level("INFO", "dpage"):
        model = dpage.train(STORED / "pairs.tsv", folder, **settings)
    assert "resuming at epoch 2" in caplog.text
    assert model.model.network.settings.assignment == "matched"
    epochs = json.loads((folder / "history.json").read_text())["epochs"]
    assert epochs[-1]["valid_loss"] == pytest.approx(3.47797, abs=1e-3)


@pytest.mark.slow
def test_a_model_of_format_3_still_loads_and_says_the_same(mock_hub, no_download):
    mock_hub.repositories["acme/bart"] = STORED / "format-3-base"
    expected = json.loads((STORED / "format-3.json").read_text(encoding="utf-8"))
    model = dpage.load(STORED / "format-3")
    assert model.paraphrase(list(expected), distinct=False) == list(expected.values())
    assert model.names == ["swaps words", "reorders"]
    assert model.check  # its language was not recorded, so it counts as English


@pytest.mark.slow
def test_a_run_stopped_in_format_3_ends_as_it_would_have_then(mock_hub, caplog):
    mock_hub.repositories["acme/bart"] = STORED / "format-3-base"
    shutil.copytree(STORED / "format-3-unfinished", "model")
    settings = {"patterns": 2, "rank": 2, "epochs": 4, "learning_rate": 0.01, "bf16": False}
    with caplog.at_level("INFO", "dpage"):
        dpage.train(STORED / "format-3.tsv", "model", base="acme/bart", **settings)
    assert "resuming at epoch 3" in caplog.text
    epochs = json.loads(Path("model/history.json").read_text())["epochs"]
    assert epochs[-1]["valid_loss"] == pytest.approx(7.68596, abs=1e-3)


def edit_config(folder, change):
    config = json.loads((folder / "config.json").read_text())
    change(config)
    (folder / "config.json").write_text(json.dumps(config))


def flip_a_bit(path):
    content = bytearray(path.read_bytes())
    content[-10] ^= 1
    path.write_bytes(content)


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        (lambda m: flip_a_bit(m / "weights.safetensors"), "weights.safetensors: damaged"),
        (lambda m: (m / "weights.safetensors").unlink(), "weights.safetensors: no such file"),
        (lambda m: (m / "vocabulary.json").write_text("{}"), "vocabulary.json: damaged"),
        (lambda m: (m / "config.json").write_text("{"), "config.json: damaged"),
        (lambda m: (m / "config.json").write_text("[]"), "config.json: damaged"),
        (lambda m: (m / "config.json").unlink(), "not a finished model"),
        (lambda m: edit_config(m, lambda c: c.update(format_version=99)), "newer dpage"),
        (lambda m: edit_config(m, lambda c: c["settings"].update(layers=3)), "do not fit"),
    ],
)
def test_a_damaged_model_is_refused_with_its_cause(trained, tmp_path, harm, message):
    copy = shutil.copytree(trained, tmp_path / "model")
    harm(copy)
    with pytest.raises(DpageError, match=message):
        dpage.load(copy)
