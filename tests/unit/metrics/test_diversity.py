from collections import Counter
from itertools import permutations
from math import log
from statistics import mean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dpage.errors import DpageError
from dpage.metrics import distinct, jd, score

TEXT = st.lists(st.sampled_from("abcde"), max_size=6).map(" ".join)
OUTPUTS = st.lists(st.tuples(TEXT, TEXT, TEXT), min_size=1, max_size=5)
FEW = settings(max_examples=40, derandomize=True, deadline=None, database=None)


def scored(outputs):
    return score(["source"] * len(outputs), outputs, [["reference"]] * len(outputs))


def test_distinct_pools_the_decoders_and_crosses_no_line():
    outputs = [["a b", "a b"], ["b a c", "c"]]
    result = scored(outputs)
    assert result["distinct_1"] == distinct(outputs, 1) == 3 / 8
    assert result["distinct_2"] == distinct(outputs, 2) == 3 / 4


def test_distinct_refuses_an_order_below_one():
    with pytest.raises(DpageError, match="n must be at least 1"):
        distinct([["a"]], 0)


@FEW
@given(OUTPUTS, st.integers(1, 4))
def test_distinct_equals_a_plain_count(outputs, n):
    rows = [text.split() for row in outputs for text in row]
    ngrams = [tuple(row[i : i + n]) for row in rows for i in range(len(row) - n + 1)]
    assert distinct(outputs, n) == len(set(ngrams)) / max(len(ngrams), 1)


def test_jd_by_hand_smooths_over_the_written_words_alone():
    # (3/4, 1/4) against (1/4, 3/4): the words of the source and the reference do not count.
    assert scored([["a a", "b b"]])["jd"] == pytest.approx(log(3) / 2)


@FEW
@given(OUTPUTS)
def test_jd_equals_equation_16(outputs):
    counts = [Counter(" ".join(texts).split()) for texts in zip(*outputs, strict=True)]
    words = set().union(*counts)
    shares = [{w: (c[w] + 1) / (c.total() + len(words)) for w in words} for c in counts]
    kls = [sum(p[w] * log(p[w] / q[w]) for w in words) for p, q in permutations(shares, 2)]
    assert jd(outputs) == pytest.approx(mean(kls), abs=1e-12)


def test_equal_decoders_have_no_divergence_and_no_favourite_words():
    result = scored([["a b b"] * 3, ["c a"] * 3])
    assert (result["jd"], result["jd_floor"], result["top_words"]) == (0, 0, [[], [], []])


def test_top_words_are_ranked_by_their_term_and_stop_at_ten():
    rare = [f"w{number}" for number in range(12)]
    first, second = scored([["the x y y y", "the " + " ".join(rare)]])["top_words"]
    assert first[:2] == ["y", "x"]
    assert second == rare[:10]


def test_the_floor_stays_low_when_decoders_really_differ():
    result = scored([["a c", "b c"]] * 200)
    assert result["jd"] > 100 * result["jd_floor"] > 0
