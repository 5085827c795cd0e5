from collections import Counter

import pytest

from dpage.config.base import checked
from dpage.errors import DpageError
from dpage.experiments.paper.corpora.settings import SynLength, SynOrder, SynScale, SynSub, Toy
from dpage.experiments.paper.corpora.synthetic import scale_example

SMALL = {"train": 40, "valid": 5, "test": 10}


@pytest.mark.parametrize("kind", [SynSub, SynScale, SynOrder, SynLength])
def test_disjoint_sources_with_five_targets_in_order(prepared, kind):
    data = prepared(kind(**SMALL))
    assert data.stats["sources"] == SMALL
    assert len({source for source, _ in data.pairs}) == 55
    assert data.labels == {name: [0, 1, 2, 3, 4] * count for name, count in SMALL.items()}
    assert prepared(kind(**SMALL)) == data
    assert prepared(kind(**SMALL, seed=2)).test != data.test


def test_scale():
    assert scale_example(2357) == (
        "2 3 5 7 m",
        ["2 . 3 5 7 km", "2 3 5 7 0 dm", "2 3 5 7 0 0 cm", "2 3 5 7 0 0 0 mm",
         "2 3 5 7 0 0 0 0 0 0 μm"],
    )  # fmt: skip
    assert scale_example(70)[1][0] == "0 . 0 7 0 km"


def test_scale_can_use_its_whole_range(prepared):
    data = prepared(SynScale(low=1, high=55, **SMALL))
    assert {int(source[:-1].replace(" ", "")) for source, _ in data.pairs} == set(range(1, 56))


def test_dictionaries_are_fixed_and_share_no_synonym(prepared):
    data = prepared(SynSub(words=7, **SMALL))
    entries = {
        (label, word, synonym)
        for (source, target), label in zip(data.train, data.labels["train"], strict=True)
        for word, synonym in zip(source.split(), target.split(), strict=True)
    }
    assert len(entries) == len({synonym for _, _, synonym in entries}) == 5 * 7
    assert all(6 <= len(source.split()) <= 20 for source, _ in data.pairs)


def test_orders(prepared):
    pairs = prepared(SynOrder(min_length=5, max_length=5, **SMALL)).test[:5]
    orders = [[source.split().index(word) for word in target.split()] for source, target in pairs]
    assert orders == [
        [4, 3, 2, 1, 0], [1, 2, 3, 4, 0], [4, 0, 1, 2, 3], [1, 0, 3, 2, 4], [2, 3, 4, 0, 1]
    ]  # fmt: skip


def test_lengths(prepared):
    pairs = prepared(SynLength(min_length=4, max_length=4, **SMALL)).test[:5]
    a, b, c, d = pairs[0][0].split()
    assert [target.split() for _, target in pairs] == [
        [b, c, d], [a, b, c], [a, c], ["so", a, b, c, d], [a, b, c, d, d]
    ]  # fmt: skip


def test_shares_show_one_target_of_each_training_source(prepared):
    data = prepared(SynScale(train=1000, valid=5, test=10, shares=[60, 20, 10, 10, 0]))
    assert len(data.train) == data.stats["sources"]["train"] == 1000
    counts = Counter(data.labels["train"])
    assert [counts[label] for label in range(5)] == pytest.approx([600, 200, 100, 100, 0], abs=45)
    units = [data.stats["labels"][label] for label in data.labels["train"]]
    assert units == [target.split()[-1] for _, target in data.train]
    assert data.test == prepared(SynScale(**SMALL)).test


def test_toy_sources_have_several_paraphrases(prepared):
    counts = Counter(source for source, _ in prepared(Toy(sources=50)).pairs)
    assert (len(counts), set(counts.values())) == (50, {2, 3, 4})


@pytest.mark.parametrize(
    ("kind", "values", "message"),
    [
        (SynScale, {"high": 2000}, "ask for 6,500 distinct sources, but .* 1,001"),
        (SynSub, {"words": 1}, "allow 15"),
        (SynSub, {"min_length": 21}, "min_length must not exceed max_length"),
        (SynOrder, {"words": 9}, "max_length must not exceed words"),
        (SynOrder, {"shares": [1, 1]}, "shares: must be five numbers"),
    ],
)
def test_impossible_settings_are_refused(kind, values, message):
    with pytest.raises(DpageError, match=message):
        checked(kind, values, "params.yaml")
