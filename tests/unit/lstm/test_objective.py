import numpy as np
import pytest
import torch
from torch.nn import functional
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from dpage.data import batches
from dpage.data.batches import longest_first
from dpage.models.lstm import recurrence, softmax
from dpage.models.lstm.recurrence import run_staircase, run_to_ends
from dpage.models.lstm.vocabulary import BOS, EOS
from dpage.training.objective import Objective

VARIANTS = [
    {},
    {"input_feeding": True},
    {"layers": 1, "tied": True, "bidirectional": True, "copying": True, "init": None},
    {"lexicon": 2, "copying": True},
]


def every_row(pairs):
    return longest_first(pairs, np.arange(len(pairs)))


def literal_loss(network, source, target, k):
    """Equations 8 to 13 for one pair and one pattern, a word at a time, from the bare layers."""
    settings = network.settings
    scale = 1 if settings.init else settings.embedding**0.5
    read, write, output = [network.words[0]] * 3 if settings.tied else network.words
    encoded, state = network.encoder(read[source] * scale)
    state = tuple(part.reshape(settings.layers, -1) for part in state)
    features, loss = torch.zeros(settings.hidden), 0
    for previous, word in zip([BOS, *target], [*target, EOS], strict=True):
        parts = [write[previous] * scale, network.patterns[k]] + [features] * settings.input_feeding
        hidden, state = network.decoder(torch.cat(parts)[None], state)
        attention = (network.key(encoded) @ hidden[0]).softmax(0)
        features = network.combine(torch.cat([attention @ encoded, hidden[0]])).tanh()
        own = settings.lexicon * network.lexicon[:, k] if settings.lexicon else 0
        probability = (output @ features + network.bias + own).softmax(0)[word]
        if settings.copying:
            gate = network.gate(features)[0].sigmoid()
            probability = gate * probability + (1 - gate) * attention[source == word].sum()
        loss = loss - probability.log()
    return loss


@pytest.mark.parametrize("variant", VARIANTS)
def test_two_passes_give_the_gradient_of_equation_14(tiny, variant):
    built = tiny(**variant)
    network, pairs = built.network.train(), built.pairs
    rows = every_row(pairs)
    for _ in range(50):  # the test shows more if no one pattern wins every pair
        if len(Objective(built.backbone)(pairs, rows)[1].unique()) == 1:
            network.patterns.data.normal_()
    losses, winners = Objective(built.backbone)(pairs, rows)

    minima = []
    for row in rows:
        source = torch.from_numpy(pairs.sources.padded(pairs.source_of[[row]])[0])
        target = pairs.targets.padded(np.array([row]))[0].tolist()
        each = [literal_loss(network, source, target, k) for k in range(3)]
        minima.append(torch.stack(each).min(0))
    literal = torch.stack([minimum.values for minimum in minima])

    assert winners.tolist() == [int(minimum.indices) for minimum in minima]
    assert len(set(winners.tolist())) > 1
    torch.testing.assert_close(losses, literal)
    parameters = list(network.parameters())
    torch.testing.assert_close(
        torch.autograd.grad(losses.sum(), parameters),
        torch.autograd.grad(literal.sum(), parameters),
        atol=1e-4,
        rtol=1e-4,
    )


@pytest.mark.parametrize("noisy", [True, False])
def test_assignment_dropout_is_a_switch(tiny, noisy):
    built = tiny(dropout=0.5, assignment_dropout=noisy)
    objective, seen = Objective(built.backbone).train(), []
    read = built.backbone.read(built.pairs, every_row(built.pairs))
    objective.read = lambda *_: read  # so that the encoder's dropout is the same both times
    for _ in range(2):
        objective(built.pairs, every_row(built.pairs), lambda k: seen.append(k) or k.argmin(1))
    first, second = seen
    assert torch.equal(first, second) != noisy
    assert built.network.training


@pytest.mark.parametrize("model", ["seq2seq", "noise", "vae", "dpage"])
@pytest.mark.parametrize("variant", VARIANTS)
def test_bfloat16_agrees_with_float32_and_reaches_every_weight(tiny, model, variant):
    built = tiny(model=model, **variant)
    totals = []
    for enabled in (False, True):
        torch.manual_seed(1)
        with (
            torch.backends.mkldnn.flags(False, allow_tf32=None),
            torch.autocast("cpu", enabled=enabled),
        ):
            totals.append(Objective(built.backbone)(built.pairs, every_row(built.pairs))[0].sum())
    totals[1].backward()
    assert totals[1].item() == pytest.approx(totals[0].item(), rel=0.02)
    assert all(weight.grad.abs().sum() > 0 for weight in built.network.parameters())


def test_blockwise_and_in_place_softmax_equal_cross_entropy(monkeypatch):
    monkeypatch.setitem(softmax.BLOCKS, "cpu", (4, 7))
    torch.manual_seed(0)
    inputs = [torch.randn(*shape, requires_grad=True) for shape in [(10, 5), (30, 5), (30,)]]
    words, outer = torch.randint(30, (10,)), torch.randn(10)
    expected = -functional.cross_entropy(functional.linear(*inputs), words, reduction="none")
    ours = softmax.log_probability(*inputs, words)
    torch.testing.assert_close(ours, expected)
    torch.testing.assert_close(
        torch.autograd.grad(ours, inputs, outer), torch.autograd.grad(expected, inputs, outer)
    )
    with torch.no_grad():
        torch.testing.assert_close(softmax.log_probability(*inputs, words), expected)
        shortlist = words.unique()
        logits = functional.linear(*inputs)
        among = logits[range(10), words] - logits[:, shortlist].logsumexp(1)
        torch.testing.assert_close(softmax.log_probability(*inputs, words, shortlist), among)


def test_bfloat16_keeps_a_sure_words_log_probability_near_zero():
    torch.manual_seed(0)
    weight, words = torch.randn(200, 64), torch.arange(200)
    with torch.no_grad(), torch.autocast("cpu"):
        sure = softmax.log_probability(0.6 * weight, weight, torch.randn(200), words)
    assert sure.abs().mean() < 0.005


def test_the_staircase_equals_a_plain_lstm_at_every_real_token():
    torch.manual_seed(0)
    lstm, lengths = torch.nn.LSTM(3, 4, 2), np.sort(np.arange(200) % 9 + 1)[::-1]
    inputs, state = torch.randn(9, 200, 3), (torch.randn(2, 200, 4), torch.randn(2, 200, 4))
    real = torch.from_numpy(np.arange(9)[:, None] < lengths)
    outputs = run_staircase(lstm, inputs, state, lengths)
    torch.testing.assert_close(outputs[real], lstm(inputs, state)[0][real])
    assert not outputs[-1, -1].any()


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_batch_padded_in_parts_has_the_same_losses_and_gradient(tiny, variant, monkeypatch):
    built = tiny(**variant)
    objective, rows, sizes = Objective(built.backbone).train(), every_row(built.pairs), []
    objective.read = lambda *given: sizes.append(len(given[1])) or built.backbone.read(*given)

    def step():
        losses, winners = objective(built.pairs, rows)
        return losses, winners, torch.autograd.grad(losses.sum(), list(objective.parameters()))

    whole = step()
    monkeypatch.setattr(batches, "MOST_CELLS", 0)
    monkeypatch.setattr(batches, "MOST_CELLS_A_TOKEN", 1.2)
    torch.testing.assert_close(step(), whole)
    assert sizes[0] == sum(sizes[1:]) == len(rows) and len(sizes) > 3


def test_packing_equals_torchs_own_and_leaves_it_no_order_to_copy(monkeypatch):
    torch.manual_seed(0)
    lstm, lengths = torch.nn.LSTM(3, 4, 2, bidirectional=True), np.arange(50) % 7 + 1
    inputs, orders, run = torch.randn(7, 50, 3), [], recurrence.run
    monkeypatch.setattr(
        recurrence, "run", lambda *given: orders.append(given[1].sorted_indices) or run(*given)
    )
    outputs, state = lstm(pack_padded_sequence(inputs, lengths.tolist(), enforce_sorted=False))
    expected = pad_packed_sequence(outputs)[0], state
    torch.testing.assert_close(run_to_ends(lstm, inputs, lengths), expected, rtol=0, atol=0)
    assert orders == [None]
