import json
import logging
from itertools import pairwise

import pytest
import torch

import dpage
from dpage.config.settings import Training
from dpage.training.checkpoint import Progress
from dpage.training.defaults import lstm_defaults
from dpage.training.learner import Learner
from dpage.training.optimiser import Optimiser


def history(folder):
    return json.loads((folder / "history.json").read_text())


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_two_targets_of_one_source_get_a_pattern_each(tmp_path, seed):
    (tmp_path / "pairs.tsv").write_text("a\tx\na\ty\n")
    model = dpage.train(tmp_path / "pairs.tsv", tmp_path / "model", patterns=2, seed=seed)
    assert sorted(model.paraphrase(["a"], distinct=False)[0]) == ["x", "y"]
    assert history(tmp_path / "model")["epochs"][-1]["shares"] == [0.5, 0.5]


def test_shares_are_logged_by_batch_and_by_epoch(trained):
    record = history(trained)
    assert len(record["batch_shares"]) >= 10
    assert all(sum(shares) == pytest.approx(1) for shares in record["batch_shares"])
    assert record["epochs"][-1]["shares"] == [0.5, 0.5]
    assert record["epochs"][-1]["valid_loss"] < record["epochs"][0]["valid_loss"] / 2


def test_a_word_level_model_learns_to_carry_an_unknown_word_over(tmp_path):
    settings = {"tokens": "words", "vocabulary": 2, "copying": True, "hidden": 32, "dropout": 0}
    (tmp_path / "p.tsv").write_text("".join(f"who is n{n}\tn{n} is who\n" for n in range(300)))
    model = dpage.train(tmp_path / "p.tsv", tmp_path / "m", patterns=1, epochs=6, **settings)
    (output,) = model.paraphrase(["who is zorblat"], distinct=False)[0]
    assert output == "zorblat is who"


def scripted(monkeypatch, losses):
    """Validation gives these losses, and the weights of each epoch are noted."""
    seen = []

    def validate(learner, pairs):
        seen.append(learner.network.bias.detach().clone())
        return losses[len(seen) - 1]

    monkeypatch.setattr(Learner, "validate", validate)
    return seen


def test_training_stops_early_and_keeps_the_best_epoch(pair_file, tmp_path, monkeypatch):
    seen = scripted(monkeypatch, [3, 2, 2.5, 2.1, 1, 1])
    model = dpage.train(pair_file, tmp_path, hidden=8, epochs=6, epoch_batches=1, patience=2)
    assert len(seen) == 4
    assert torch.equal(model.model.network.bias, seen[1])


def test_a_negligible_gain_is_no_reason_to_go_on():
    epochs = [{"valid_loss": loss} for loss in (1, 0.0009, 0.0005, 0.0001)]
    assert Progress(epochs=epochs).stalled(2)
    assert not Progress(epochs=epochs).stalled(3)


@pytest.mark.parametrize(
    ("losses", "rates"),
    [([5, 4, 3, 2, 1], [1, 1, 1, 0.5, 0.25]), ([5, 6, 3, 2, 1], [1, 1, 0.5, 0.25, 0.125])],
)
def test_the_papers_rate_halves_from_a_set_epoch_or_a_rise(
    pair_file, tmp_path, monkeypatch, losses, rates
):
    scripted(monkeypatch, losses)
    used = []
    monkeypatch.setattr(Optimiser, "step", lambda _, rate: used.append(rate))
    settings = {"schedule": "halve", "halve_from": 3, "learning_rate": 1, "epoch_batches": 1}
    dpage.train(pair_file, tmp_path, hidden=8, epochs=5, **settings)
    assert used == rates


@pytest.mark.parametrize("name", ["sgd", "adam"])
def test_the_fused_optimisers_equal_torchs_own_with_clipping(name):
    torch.manual_seed(0)
    ours, theirs = torch.nn.Linear(4, 3), torch.nn.Linear(4, 3)
    theirs.load_state_dict(ours.state_dict())
    optimiser = Optimiser(ours, Training(optimiser=name, clip=2))
    adam = torch.optim.Adam(theirs.parameters(), 0.1, (0.9, 0.98))
    reference = adam if name == "adam" else torch.optim.SGD(theirs.parameters(), 0.1)
    for scale in (0.01, 10, 1):
        inputs = torch.randn(5, 4)
        for network in (ours, theirs):
            (scale * network(inputs).square().sum()).backward()
        optimiser.step(0.1)
        torch.nn.utils.clip_grad_norm_(theirs.parameters(), 2)
        reference.step()
        reference.zero_grad()
    torch.testing.assert_close(ours.state_dict(), theirs.state_dict())


@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_defaults_grow_with_the_corpus(device):
    pair = [("", "a question of about eight words in all")]
    chosen = [
        Training(**lstm_defaults(pair, count, device))
        for count in (500, 50_000, 500_000, 5_000_000)
    ]
    for smaller, larger in pairwise(chosen):
        assert smaller.hidden <= larger.hidden and smaller.vocabulary < larger.vocabulary
        assert smaller.batch < larger.batch and smaller.dropout >= larger.dropout


def test_nothing_is_dropped_without_a_count_and_a_reason(tmp_path, caplog):
    (tmp_path / "p.tsv").write_text("a\tb\na\tb\nc\t\nd\t" + "e " * 300)
    with caplog.at_level(logging.WARNING):
        dpage.train(tmp_path / "p.tsv", tmp_path / "m", hidden=8, epochs=1)
    drops = [message for message in caplog.messages if message.startswith("dropped 1")]
    assert len(drops) == 3
    assert "duplicate" in str(drops) and "max_length" in str(drops)


@pytest.mark.parametrize(("target", "said"), [("a b", True), ("a b x", False)])
def test_training_says_when_it_lets_patterns_differ_by_length(tmp_path, caplog, target, said):
    (tmp_path / "p.tsv").write_text(f"a b c\t{target}\n")
    with caplog.at_level("INFO", "dpage"):
        dpage.train(tmp_path / "p.tsv", tmp_path / "m", hidden=8, epochs=1, tokens="words")
    assert ("`mechanical` is met" in caplog.text) == said


def test_an_output_may_be_as_long_as_the_training_targets(tmp_path):
    target = " ".join("abcdefghijklmnopqrst")
    (tmp_path / "p.tsv").write_text(f"hi\t{target}\n")
    model = dpage.train(tmp_path / "p.tsv", tmp_path / "m", patterns=1, epochs=80, dropout=0)
    assert model.paraphrase(["hi"]) == [[target]]
