"""Each setting of training changes the weights, or else gets a warning. Never both."""

import re
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import pytest
import torch

import dpage
from dpage.config.rewriting import Rewriting
from dpage.config.settings import FineTuning, Training
from dpage.data.arrays import encode_pairs
from dpage.models.lstm.backbone import VOCABULARIES, Lstm
from dpage.text.edits import measure
from dpage.training import no_effect as warnings
from dpage.training.learner import Learner
from dpage.training.loop import Loop
from dpage.training.starting_point import starting_point

CPU = torch.device("cpu")
WORDS = "abcdefg"
PAIRS = [
    (" ".join(WORDS[n : n + 3]), " ".join((WORDS * 2)[n * k % 7 :][: 1 + (n + k) % 4]))
    for n in range(5)
    for k in range(4)
]
SMALL = {"layers": 1, "embedding": 4, "hidden": 4, "pattern_size": 2, "patterns": 3, "init": 0.5}
SMALL |= {"batch": 10, "epochs": 2}

SEQ2SEQ, NOISE, VAE = ({"model": model} for model in ("seq2seq", "noise", "vae"))
ONE, MEASURED, ONE_EPOCH = {"patterns": 1}, {"assignment": "measured"}, {"epochs": 1}
NO_CHOICE = [SEQ2SEQ, NOISE, VAE, MEASURED, ONE]
LENGTH = {"length_weight": 9}
# For each key: a value, the surroundings in which it is read, and some in which it is not.
CASES = {
    "layers": (2, {}, []),
    "embedding": (6, {}, []),
    "hidden": (6, {}, []),
    "pattern_size": (3, NOISE, [SEQ2SEQ]),
    "lexicon": (2, {}, [SEQ2SEQ, NOISE, VAE]),
    "bidirectional": (True, {}, []),
    "input_feeding": (True, {}, []),
    "tied": (True, {}, []),
    "copying": (True, {}, []),
    "dropout": (0.1, {}, []),
    "init": (None, {}, []),
    "tokens": ("subwords", {}, []),
    "vocabulary": (3, {}, []),
    "model": ("vae", {}, []),
    "patterns": (2, {}, []),
    "assignment": ("matched", {}, [SEQ2SEQ, NOISE, VAE]),
    "assignment_dropout": (False, {}, [SEQ2SEQ, MEASURED, {"dropout": 0}]),
    "assignment_noise": (1, {}, NO_CHOICE),
    "edit_weight": (9, {}, NO_CHOICE),
    "length_weight": (9, {}, [*NO_CHOICE, {"mechanical": 0}]),
    "mechanical": (0, LENGTH, [{}, MEASURED | LENGTH]),
    "min_share": (1, {}, NO_CHOICE),
    "shortlist": (1, {"batch": 2}, NO_CHOICE),
    "max_length": (3, {}, []),
    "optimiser": ("adam", {}, []),
    "learning_rate": (0.5, {}, []),
    "schedule": ("linear", {}, []),
    "halve_from": (1, {}, [{"schedule": "linear"}, ONE_EPOCH]),
    "clip": (0.1, {}, []),
    "batch": (7, {}, []),
    "batch_by": ("tokens", {}, []),
    "epochs": (1, {}, []),
    "epoch_batches": (1, {}, []),
    "patience": (1, {"epochs": 4, "learning_rate": 9}, [ONE_EPOCH]),
    "seed": (2, {}, []),
}
# These depend on the device or the clock, or are a pretrained model's, and have tests of their own.
ELSEWHERE = {"bf16", "minutes", "checkpoint_seconds", "base", "revision", "adapts", "rank"}
ELSEWHERE |= {"boldness"}


@pytest.fixture(scope="module")
def weights(tmp_path_factory):
    @cache
    def train(settings):
        tokens = VOCABULARIES[settings.tokens].learn(PAIRS, settings.vocabulary)
        pairs = encode_pairs(PAIRS, tokens, settings.max_length, measure)
        learner = Learner(Lstm(settings, tokens, CPU), pairs)
        Loop(learner, pairs, tmp_path_factory.mktemp("run") / "checkpoint").run()
        return [weight.tolist() for weight in learner.network.parameters()]

    return train


def test_the_manual_lists_every_key():
    docs = Path(__file__).parents[3] / "docs"
    tables = (docs / "settings.md").read_text().partition("## Settings without")[0]
    tables += (docs / "pretrained.md").read_text()
    listed = set(re.findall(r"`(\w+)`", " ".join(re.findall(r"(?m)^\|[^|]*", tables))))
    keys = {*Training.model_fields, *FineTuning.model_fields, *Rewriting.model_fields}
    assert keys <= listed


def test_every_key_is_considered():
    assert {*CASES, *ELSEWHERE} == {*Training.model_fields, *FineTuning.model_fields}


@pytest.mark.parametrize("key", CASES)
def test_a_key_gets_a_warning_just_where_it_changes_no_weight(weights, key):
    value, read, unread = CASES[key]
    for others in [read, *unread]:
        without, given = Training(**SMALL | others), Training(**SMALL | others | {key: value})
        same, warned = weights(without) == weights(given), [*warnings.no_effect(given, [key], CPU)]
        assert (same, len(warned)) == (others is not read, others is not read), others


@pytest.mark.parametrize(("cpu", "gpu"), [(False, False), (True, False), (False, True)])
def test_bfloat16_needs_the_hardware_and_for_an_lstm_a_gpu(monkeypatch, cpu, gpu):
    monkeypatch.setattr(warnings, "cpu_has_bfloat16", lambda _: cpu)
    monkeypatch.setattr(warnings, "gpu_has_bfloat16", lambda _: gpu)
    kinds = Training(bf16=True), FineTuning(base="b", bf16=True), Training(bf16=False)
    warned = [any(warnings.no_effect(settings, ["bf16"], CPU)) for settings in kinds]
    assert warned == [not gpu, not (cpu or gpu), False]


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({"epochs": "1", "seed": 3}, []),  # though patience is then idle, it was not given
        ({"halve_from": "2"}, ["halve_from has no effect: schedule is linear"]),
        ({"model": "vae", "lexicon": 1}, ["lexicon has no effect: model is vae"]),
        ({"base": "b", "min_share": 0.5}, ["min_share has no effect: assignment is measured"]),
        ({"base": "b", "min_share": 0.5, "assignment": "min"}, []),
    ],
)
def test_train_warns_before_it_reads_the_pairs(tmp_path, caplog, given, expected):
    with pytest.raises(dpage.DpageError, match="no such file"):
        dpage.train(tmp_path / "missing.tsv", tmp_path / "model", **given)
    assert caplog.messages == [f"dpage: warning: {warning}" for warning in expected]


def test_from_does_not_silently_replace_adapts(monkeypatch, tmp_path):
    (tmp_path / "weights.safetensors").touch()
    stored = SimpleNamespace(settings=FineTuning(base="b"))
    monkeypatch.setattr("dpage.training.starting_point.read_model", lambda _: stored)
    assert starting_point(str(tmp_path), {})["adapts"] == str(tmp_path)
    with pytest.raises(dpage.DpageError, match="leave out the key adapts"):
        starting_point(str(tmp_path), {"adapts": "mine"})


@pytest.mark.parametrize(
    ("given", "remedy"), [({"rank": 4}, "add"), ({"base": "b", "hidden": 4}, "leave out")]
)
def test_a_key_of_the_other_backbone_is_told_apart_from_a_misspelt_one(tmp_path, given, remedy):
    with pytest.raises(dpage.DpageError, match=f"is a setting of .* {remedy} --from"):
        dpage.train(tmp_path / "missing.tsv", tmp_path / "model", **given)
