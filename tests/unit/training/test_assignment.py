from itertools import product
from math import ceil

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from dpage.config.settings import PLUS, Training
from dpage.data.arrays import encode_pairs
from dpage.experiments.paper.corpora.settings import SynLength, SynOrder, SynScale, SynSub
from dpage.experiments.paper.corpora.synthetic import generate
from dpage.metrics import label_recovery
from dpage.models.lstm.vocabulary import Words
from dpage.training.assignment import Assigner
from dpage.training.edit_clusters import edit_counts, share_replacing_nothing
from dpage.training.matching import balanced, matched, run_starts
from dpage.training.remembered import RememberedMatching


@given(st.integers(1, 5), st.integers(1, 3), st.integers(0, 1000))
def test_matching_is_the_cheapest_that_respects_the_limit(targets, patterns, seed):
    costs = np.random.default_rng(seed).random((targets + 1, patterns))
    winners = matched(costs, np.array([7] * targets + [3]))
    allowed = [
        choice
        for choice in product(range(patterns), repeat=targets)
        if max(map(choice.count, choice)) <= ceil(targets / patterns)
    ]
    assert tuple(winners[:-1]) == min(allowed, key=lambda c: costs[range(targets), c].sum())
    assert winners[-1] == costs[-1].argmin()


@pytest.mark.parametrize("pairs", [40, 1200])
def test_balancing_gives_equal_shares_though_one_pattern_is_always_best(pairs):
    costs = np.random.default_rng(0).random((pairs, 4)) + np.array([0, 5, 5, 5])
    assert np.bincount(balanced(costs)).tolist() == [pairs // 4] * 4


def encoded(texts):
    words = Words.learn(texts, 1000)
    return encode_pairs(texts, words, 50), len(words)


@pytest.mark.parametrize("kind", [SynSub, SynScale, SynOrder, SynLength])
def test_edit_clusters_find_rare_patterns_from_one_target_a_source(kind):
    examples = generate(kind(train=1500, valid=1, test=1, shares=[40, 25, 15, 10, 10]))[1]["train"]
    texts, labels = [e[:2] for e in examples], [e[2] for e in examples]
    assigner = Assigner(Training(patterns=5, **PLUS | {"assignment_noise": 0}), *encoded(texts))
    found = assigner(np.arange(1500), 0.0, torch.zeros(1500, 5)).tolist()
    assert label_recovery(found, labels, found, labels)["accuracy"] > 0.9


def test_a_pair_is_mechanical_unless_it_both_adds_and_drops():
    targets = ["a b", "a b c c", "c a b", "a b x", "x"]
    assert share_replacing_nothing(*encoded([("a b c", target) for target in targets])) == 3 / 5


@pytest.mark.parametrize(
    ("copies", "cuts", "share"), [(4, 0, 0), (4, 1, 0.2), (1, 4, 0.5), (10, 0, 0)]
)
def test_copies_count_as_mechanical_no_more_than_the_changed_pairs_do(copies, cuts, share):
    targets = ["a b c"] * copies + ["a b"] * cuts + ["a b x"] * (10 - copies - cuts)
    assert share_replacing_nothing(*encoded([("a b c", t) for t in targets])) == pytest.approx(
        share
    )


@pytest.mark.parametrize(
    ("target", "added", "dropped", "start", "end"),
    [
        ("b c d", 0, 1, 0, 3),
        ("a b", 0, 2, 3, 0),
        ("a a b c d", 1, 0, 1, 3),
        ("a b x d", 1, 1, 2, 1),
        ("x y z d c b a", 2, 0, 0, 0),
    ],
)
def test_a_shape_is_how_much_changes_and_where(target, added, dropped, start, end):
    pairs, words = encoded([("a b c d", target), ("a b c d e f g h", "a b c d e f g h")])
    shape = edit_counts(pairs, np.arange(2), words, shapes=True).toarray()[0, -17:]
    assert shape.nonzero()[0].tolist() == [3 * added + dropped, 9 + start, 13 + end]


def remembering(targets, **settings):
    texts = [(source, f"t{n}") for source, count in targets.items() for n in range(count)]
    assigner = Assigner(Training(patterns=2, assignment="remembered", **settings), *encoded(texts))
    return lambda rows, losses: assigner(np.array(rows), 0.5, torch.tensor(losses)).tolist()


def test_a_target_yields_to_one_from_an_earlier_batch_that_needs_the_pattern_more():
    assign = remembering({"a": 2, "b": 1})
    assert assign([0], [[1.0, 9.0]]) == [0]
    assert assign([2, 1], [[1.0, 2.0], [1.0, 2.0]]) == [0, 1]
    assert assign([0], [[1.0, 1.5]]) == [1]  # and now the other's need is the greater


@given(st.integers(1, 8), st.integers(0, 1000))
def test_within_one_batch_remembered_is_matched(targets, seed):
    random = np.random.default_rng(seed)
    groups = np.array([0] * 3 + [1] * targets + [2])
    rows, costs = random.permutation(len(groups)), random.random((len(groups), 2))
    assign = remembering({"a": 3, "b": targets, "c": 1})
    assert assign(rows, costs) == matched(costs, groups[rows]).tolist()


def test_a_source_with_many_targets_is_still_shared_equally():
    losses = np.random.default_rng(0).random((101, 2)) + np.array([0, 5])
    assert np.bincount(remembering({"a": 101})(range(101), losses)).tolist() == [51, 50]


def test_noise_draws_each_pattern_as_often_as_it_explains_the_pair():
    losses = np.tile(-np.log([0.8, 0.2]), (4000, 1))
    assert not last_winners(losses, [2] * 4000).any()
    assert last_winners(losses, [2] * 4000, assignment_noise=1).mean() == pytest.approx(0.2, 0.1)


def last_winners(losses, lengths, **settings):
    texts = [(f"s{n} a", "t " * length) for n, length in enumerate(lengths)]
    pairs = encode_pairs(texts, Words.learn(texts, 1000), 50)
    assigner = Assigner(Training(patterns=2, **settings), pairs, 1000)
    rounds = [assigner(np.arange(len(texts)), 0.5, torch.tensor(losses)) for _ in range(200)]
    return torch.stack(rounds[-50:]).numpy()


def test_a_dead_pattern_is_revived_with_the_pairs_that_suit_it_best():
    losses = np.stack([np.zeros(100), np.linspace(2, 6, 100)], 1)
    assert not last_winners(losses, [2] * 100).any()
    winners = last_winners(losses, [2] * 100, min_share=0.2)
    assert winners.mean() == pytest.approx(0.1, abs=0.02)
    assert not winners[:, 20:].any()


def test_a_slight_taste_for_one_length_is_cancelled_but_a_real_pattern_is_not():
    long = np.arange(400) % 2
    noise = np.random.default_rng(0).normal(0, 0.3, (400, 2))

    def by_length(taste, **settings):
        losses = noise + taste * np.stack([long, 1 - long], 1)
        return (last_winners(losses, 1 + 3 * long, **settings) == long).mean()

    assert by_length(0.6) > 0.9
    assert by_length(0.6, length_weight=3) < 0.6
    assert by_length(10, length_weight=3) == 1
    # Every pair here replaces its words, so only a threshold of 0 lifts the handicap.
    assert by_length(0.6, length_weight=3, mechanical=0.3) < 0.6
    assert by_length(0.6, length_weight=3, mechanical=0) > 0.9


@pytest.mark.parametrize("patterns", [1, 2, 3, 4, 8])
def test_remembered_gives_what_matching_each_run_from_scratch_would(patterns):
    random = np.random.default_rng(patterns)
    group_of = np.arange(60).repeat(random.integers(1, 6 * patterns, 60))
    guesses = random.integers(2, size=(len(group_of), patterns)) / 2  # with ties, and with zeros
    matching = RememberedMatching(np.zeros(guesses.shape, np.float32), group_of)
    for _ in range(150):
        rows = random.permutation(len(group_of))[:25]
        winners = matching(rows, random.random((25, patterns)) * 5, guesses.__getitem__)
        expected = matched(matching.costs.astype(float), run_starts(group_of, patterns))
        assert winners.tolist() == expected[rows].tolist()
