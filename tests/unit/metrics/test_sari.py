import json
from collections import Counter
from pathlib import Path
from statistics import mean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dpage.metrics import sari, score

CASES = Path(__file__).parents[4] / "shared/data/metrics/sari.jsonl"
TEXT = st.lists(st.sampled_from(["a", "b", "c", "A"]), max_size=7).map(" ".join)
ITEM = st.tuples(TEXT, st.tuples(TEXT, TEXT), st.lists(TEXT, min_size=1, max_size=3))


def ngrams(texts, n):
    rows = [text.lower().split() for text in texts]
    return Counter(tuple(row[i : i + n]) for row in rows for i in range(len(row) - n + 1))


def share(good, among):
    return mean(good[ngram] / count for ngram, count in among.items()) if among else 0


def f1(good, chosen, wanted):
    precision, recall = share(good, chosen), share(good, wanted)
    return 2 * precision * recall / (precision + recall) if good else 0


def plain_sari(source, output, references):
    parts = []
    for n in range(1, 5):
        old, new = (ngrams([text] * len(references), n) for text in (source, output))
        gold = ngrams(references, n)
        added, wanted = Counter(new.keys() - old.keys()), Counter(gold.keys() - old.keys())
        parts += [
            f1(old & new & gold, old & new, old & gold),
            share(old - new - gold, old - new),
            f1(added & wanted, added, wanted),
        ]
    return mean(parts)


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.lists(ITEM, min_size=1, max_size=4))
def test_sari_is_the_mean_of_a_plain_count_for_each_item(items):
    expected = [mean(plain_sari(s, row[k], refs) for s, row, refs in items) for k in range(2)]
    assert sari(*zip(*items, strict=True)) == pytest.approx(expected)
    assert score(*zip(*items, strict=True))["sari"] == pytest.approx(expected)


def test_sari_by_hand():
    # Keeping, deleting and adding are perfect on words; on bigrams there is nothing to keep.
    assert sari(["a b"], [["A c"]], [["a c"]]) == pytest.approx([5 / 12])


@pytest.mark.skipif(not CASES.exists(), reason="the values from Xu et al.'s script are absent")
def test_sari_matches_the_original_script():
    cases = [json.loads(line) for line in CASES.read_bytes().splitlines()]
    values = [sari([c["source"]], [[c["output"]]], [c["references"]])[0] for c in cases]
    assert cases
    assert values == pytest.approx([case["sari"] for case in cases], abs=1e-8)
