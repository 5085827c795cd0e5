"""Which of version 0.1's models are taken over. tests/slow upgrades a real project."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from dpage.config.settings import Training
from dpage.experiments import upgrade
from dpage.experiments.stages import STAGES

STORED = Path(__file__).parents[2] / "stored/format-2"
SETTINGS = json.loads((STORED / "config.json").read_text())["settings"]
DATA = "data/toy/split-0123abcd"


def earlier_model(code=upgrade.TRAINING_CODE):
    for path in (
        Path(folder, name) for folder in (DATA, "new") for name in ("train.tsv", "valid.tsv")
    ):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("a\tb\n")
    settings = {key: value for key, value in SETTINGS.items() if key != "checkpoint_seconds"}
    mark = upgrade._mark({"settings": settings, "data": DATA}, code)
    return Path(shutil.copytree(STORED, f"models/toy/dpage-2-{mark}"))


def taken(pin=None, **changes):
    return upgrade.take_over(Training(**SETTINGS | changes), Path("new"), Path("out"), pin)


def test_only_a_model_of_the_same_settings_and_revision_is_taken_over(monkeypatch):
    earlier_model()
    assert not taken(clip=1)
    assert taken(checkpoint_seconds=1)
    assert Path("out/history.json").read_bytes() == (STORED / "history.json").read_bytes()
    monkeypatch.setitem(STAGES, "train", replace(STAGES["train"], revision=999))
    assert not taken()


def test_a_model_that_other_code_trained_needs_its_pin():
    earlier_model("5d1a4a3c")
    assert not taken()
    assert taken(pin="5d1a4a3c")


@pytest.mark.parametrize(
    "name", ["weights.safetensors", "config.json", "history.json", "train.tsv"]
)
def test_a_damaged_model_or_one_of_other_pairs_is_not(name):
    model = earlier_model()
    (Path(DATA) if name == "train.tsv" else model).joinpath(name).write_text("{")
    assert not taken()
