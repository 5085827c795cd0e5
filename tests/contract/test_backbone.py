import json

import numpy as np
import pytest
import torch

import dpage
from dpage.data.arrays import encode_pairs
from dpage.models.store import load_backbone
from dpage.text.edits import measure
from dpage.training.learner import Learner

TEXTS = [
    ("you bought old maps", "old maps were bought by you"),
    ("you bought old maps", "you got old maps"),
    ("we bought", "we got"),
]
ROWS, EVERY = np.arange(3), torch.arange(3).expand(3, -1)


@pytest.fixture
def backbone(folder):
    loaded = load_backbone(folder, "cpu")
    loaded.network.eval()
    return loaded


@pytest.fixture
def pairs(backbone):
    return encode_pairs(TEXTS, backbone.tokens, 200, measure)


def test_each_pair_has_a_loss_of_its_own_under_each_pattern(backbone, pairs):
    losses = backbone.read(pairs, ROWS)(EVERY)
    assert losses.shape == (3, 3) and losses.min() > 0
    assert len(losses.unique()) == 9


def test_a_loss_depends_on_neither_the_other_pairs_nor_the_other_patterns(backbone, pairs):
    together = backbone.read(pairs, ROWS)(EVERY)
    for row, pattern in enumerate([2, 0, 1]):
        alone = backbone.read(pairs, ROWS[[row]])(torch.tensor([[pattern]]))
        assert alone.item() == pytest.approx(together[row, pattern].item(), rel=1e-4)


def test_updates_lower_the_loss_and_leave_frozen_weights_alone(backbone, pairs):
    weights = dict(backbone.network.named_parameters())
    before = {name: weight.clone() for name, weight in weights.items()}
    learner = Learner(backbone, pairs)
    first = learner.validate(pairs)
    for step in range(5):
        learner.update(ROWS, step, 0.1)
    assert learner.validate(pairs) < first
    changed = {name for name, weight in weights.items() if not torch.equal(weight, before[name])}
    assert changed == {name for name, weight in weights.items() if weight.requires_grad}


@pytest.mark.parametrize("rule", ["min", "matched", "remembered", "balanced", "measured"])
def test_every_assignment_rule_trains_it(settings, few_pairs, tmp_path, rule):
    dpage.train(few_pairs, tmp_path, **settings | {"assignment": rule, "epochs": 1})
    (epoch,) = json.loads((tmp_path / "history.json").read_text())["epochs"]
    assert sum(epoch["shares"]) == pytest.approx(1, abs=1e-3)
    assert rule == "min" or max(epoch["shares"]) <= 0.7


def test_a_resumed_run_equals_an_unbroken_one(settings, few_pairs, folder, tmp_path, monkeypatch):
    update, steps = Learner.update, []

    def stop_once(learner, rows, step, *rest):
        steps.append(step)
        if steps == [0, 1, 2, 3]:
            raise InterruptedError
        return update(learner, rows, step, *rest)

    monkeypatch.setattr(Learner, "update", stop_once)
    with pytest.raises(InterruptedError):
        dpage.train(few_pairs, tmp_path, **settings)
    dpage.train(few_pairs, tmp_path, **settings)
    assert steps == [0, 1, 2, 3, 3]
    weights = "weights.safetensors"
    assert (tmp_path / weights).read_bytes() == (folder / weights).read_bytes()
