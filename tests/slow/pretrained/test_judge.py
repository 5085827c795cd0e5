"""The judge's DeBERTa, on a tiny random one."""

import numpy as np
import pytest
import torch
import transformers

from dpage import DpageError
from dpage.experiments.english import judge_network
from dpage.experiments.english.judge_network import TrainedDeberta
from dpage.experiments.english.judge_training import train_judge
from dpage.rewriting.meaning.deberta import Deberta
from dpage.rewriting.meaning.judge import Judge

# The longest has distances that share an embedding.
PAIRS = [np.random.default_rng(0).integers(4, 300, length).tolist() for length in (3, 9, 70, 5)]


def in_numpy(network, base):
    return Deberta(base, {name: one.detach().numpy() for name, one in network.adapter.items()})


@torch.no_grad()
def test_untrained_it_gives_the_entailment_of_transformers_own_model(tiny_deberta):
    model = transformers.AutoModelForSequenceClassification.from_pretrained(tiny_deberta)
    classes = torch.tensor([-0.125, 0.25, -0.125])
    expected = [float(model(torch.tensor([ids])).logits[0] @ classes) for ids in PAIRS]
    assert np.ptp(expected) > 0.05
    untrained = in_numpy(TrainedDeberta(tiny_deberta, 2, torch.device("cpu")), tiny_deberta)
    assert untrained(PAIRS) == pytest.approx(expected, abs=1e-3)


@torch.no_grad()
def test_numpy_applies_the_adapter_as_training_does(tiny_deberta):
    torch.manual_seed(0)
    network = TrainedDeberta(tiny_deberta, 2, torch.device("cpu"))
    before = network(PAIRS).tolist()
    for name, weight in network.adapter.items():
        if name.endswith(".up"):
            weight.normal_(std=0.3)
    assert network(PAIRS).tolist() != pytest.approx(before, abs=0.01)
    assert in_numpy(network, tiny_deberta)(PAIRS) == pytest.approx(network(PAIRS), abs=1e-4)


def test_bfloat16_changes_only_the_rounding(tiny_deberta, monkeypatch):
    monkeypatch.setattr(judge_network, "cpu_has_bfloat16", lambda device: True)
    exact, rounded = (
        TrainedDeberta(tiny_deberta, 2, torch.device("cpu"), bf16)(PAIRS) for bf16 in (False, True)
    )
    assert rounded.dtype == torch.float32 and rounded.requires_grad
    assert 0 < (rounded - exact).abs().max() < 0.02


def test_it_says_what_it_learnt_and_refuses_what_it_cannot_read_whole(tiny_judge):
    rewrites = ["we got cups", "we got maps", "we got cups " * 200]
    good, bad, too_long = Judge(tiny_judge)([("we bought cups", one) for one in rewrites])
    assert good > 0.8 and bad < 0.2 and too_long == 0


def test_a_base_of_another_kind_is_named(tiny_bart, tmp_path):
    with pytest.raises(DpageError, match="must be a DeBERTa-v3 entailment model"):
        train_judge([], [], tmp_path, base=tiny_bart)
