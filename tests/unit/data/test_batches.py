import numpy as np
import pytest

from dpage.config.settings import Training
from dpage.data.arrays import Pairs, Ragged, encode_pairs
from dpage.data.batches import padded_parts, plan_epoch
from dpage.models.lstm.vocabulary import Words

TEXTS = [(f"s{n} " + "x " * (n % 3), "y " * (t + 1)) for n in range(50) for t in range(n % 4 + 1)]
WORDS = Words.learn(TEXTS, 100)
PAIRS = encode_pairs(TEXTS, WORDS, 50)


@pytest.mark.parametrize("assignment", ["min", "matched"])
@pytest.mark.parametrize("batch_by", ["pairs", "tokens"])
def test_an_epoch_holds_each_pair_once_in_an_order_of_its_own(assignment, batch_by):
    settings = Training(batch=16, batch_by=batch_by, assignment=assignment)
    first, again, second = (np.concatenate(plan_epoch(PAIRS, settings, e)) for e in (0, 0, 1))
    assert sorted(first) == list(range(len(TEXTS)))
    assert first.tolist() == again.tolist() != second.tolist()


def test_batches_have_the_size_asked_for():
    sizes = sorted(map(len, plan_epoch(PAIRS, Training(batch=16), 0)))
    assert sizes == [len(TEXTS) % 16] + [16] * (len(TEXTS) // 16)


def test_matching_keeps_a_sources_targets_together():
    batches = plan_epoch(PAIRS, Training(batch=16, assignment="matched"), 0)
    assert sum(len(set(PAIRS.group_of[rows])) for rows in batches) == 50


def test_long_pairs_are_counted_and_left_out():
    pairs = encode_pairs(TEXTS, WORDS, 3)
    assert (pairs.too_long, len(pairs)) == (12, len(TEXTS) - 12)


def parts_of(sources, targets):
    sides = (Ragged.of(np.ones(sum(lengths)), lengths) for lengths in (sources, targets))
    rows = np.arange(len(targets))
    return [part.tolist() for part in padded_parts(Pairs(*sides, rows, rows), rows)]


def test_a_long_target_or_source_is_padded_apart_from_many_short_ones():
    sources, targets = [12] * 999 + [200], [200] + [12] * 999
    assert parts_of(sources, targets) == [[0], [999], list(range(1, 999))]


def test_no_large_part_is_mostly_padding():
    lengths = np.array([999] * 2 + [100] * 30 + [2] * 5000)
    parts = parts_of([5] * len(lengths), lengths)
    assert [len(part) for part in parts] == [2, 30, 5000]


@pytest.mark.parametrize(
    "targets",
    [[200] + [12] * 23, [7] + [2] * 6000, [40] * 100 + [12] * 1000, [999] * 20],
    ids=["a small batch", "phrases", "sentences", "all long"],
)
def test_an_ordinary_batch_is_padded_whole(targets):
    assert parts_of(targets, targets) == [list(range(len(targets)))]
