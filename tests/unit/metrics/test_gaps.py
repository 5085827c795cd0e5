"""A rewrite that was left out counts as no output at all."""

import json
import random
from itertools import permutations

import pytest

from dpage.bench.scoring import paraphrase_like
from dpage.metrics import bleu, distinct, score
from dpage.metrics.summary import score_with_gaps


@pytest.fixture(scope="module")
def gapped():
    """Three decoders, with gaps, and with outputs that are empty, repeated or copied."""
    sources, outputs, references = paraphrase_like(60, decoders=3)
    draw = random.Random(0)
    rows = []
    for source, row in zip(sources, outputs, strict=True):
        row = [draw.choice([text, text, row[0], source, ""]) for text in row]
        for gap in draw.sample(range(3), draw.randrange(3)):
            row[gap] = None
        rows.append(row)
    return sources, rows, references


def test_a_decoder_scores_as_it_would_alone_on_the_items_that_it_answered(gapped):
    result = score_with_gaps(*gapped)
    for k in range(3):
        items = [(s, [row[k]], r) for s, row, r in zip(*gapped, strict=True) if row[k] is not None]
        alone = score(*zip(*items, strict=True))
        for name in ("bleu", "sari", "ibleu", "self_bleu", "length", "cut_or_padded"):
            assert [result[name][k]] == pytest.approx(alone[name]), name


def test_what_pools_the_decoders_counts_only_the_outputs_given(gapped):
    sources, rows, _ = gapped
    rows = [[text for text in row if text is not None] for row in rows]
    texts = [text for row in rows for text in row]
    pairs = [pair for row in rows for pair in permutations(row, 2)]
    expected = {
        "pairwise_bleu": bleu([[a] for a, _ in pairs], [[b] for _, b in pairs])[0],
        "distinct_2": distinct([[text] for text in texts], 2),
        "empty": texts.count("") / len(texts),
        "copies": sum(map(list.count, rows, sources)) / len(texts),
        "duplicates": sum(len(row) - len(set(row)) for row in rows) / len(texts),
    }
    result = score_with_gaps(*gapped)
    assert {name: result[name] for name in expected} == pytest.approx(expected)


def test_the_floor_deals_no_output_to_a_gap():
    rows = [["a a", "a a", None], [None, None, "b c"]] * 10  # no fair deal can change anything
    result = score_with_gaps(["s"] * 20, rows, [["r"]] * 20)
    assert result["jd_floor"] == pytest.approx(result["jd"])
    assert result["jd"] > 1


def test_outputs_that_never_meet_have_no_pairwise_bleu():
    result = score_with_gaps(["s", "t"], [["a", None], [None, "b"]], [["a"], ["b"]], resamples=5)
    assert result["pairwise_bleu"] is result["intervals"]["pairwise_bleu"] is None


@pytest.mark.filterwarnings("error")
def test_a_resample_that_misses_a_rare_decoder_does_not_give_it_zero():
    rows = [["a b", "a b"]] + [["a b", None]] * 9
    result = score_with_gaps(["s"] * 10, rows, [["a b"]] * 10, resamples=30)
    intervals = json.loads(json.dumps(result, allow_nan=False))["intervals"]
    assert intervals["bleu"] == intervals["pairwise_bleu"] == [1, 1]
