import numpy as np
import pytest

from dpage.backbones.lstm.vocabulary import Words
from dpage.config.settings import Training
from dpage.data.arrays import encode_pairs
from dpage.data.batches import plan_epoch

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
