from math import log
from pathlib import Path

import numpy as np
import pytest

from dpage.data.arrays import encode_pairs
from dpage.experiments.english.corpus import rows
from dpage.models.lstm.vocabulary import Words
from dpage.text.edits import KINDS, measure, names
from dpage.training.assignment import measured, measured_centres

WRITTEN = Path(__file__).parents[3] / "workflow/english/written/news.tsv"


@pytest.mark.parametrize(
    ("target", "edits"),
    [
        ("A, b c d!", (0, 0, 0)),
        ("a x c y", (0.5, 0, 0)),
        ("c d a b", (0, 4 / 6, 0)),
        ("d x", (0.5, 0, log(0.5))),
    ],
)
def test_edits_are_measured_in_words(target, edits):
    assert measure("a b c d", target) == pytest.approx(edits)


def test_the_rule_measured_finds_four_ways_of_writing_without_their_labels():
    texts = [(source, target) for source, *targets in rows(WRITTEN) for target in targets][:800]
    pairs = encode_pairs(texts, Words([]), 100, measure)
    winners = measured(pairs, measured_centres(pairs, 4, seed=1))
    assert np.mean(winners == np.arange(800) % 4) > 0.95
    assert names(pairs.measures, winners, 4) == list(KINDS)[:4]


def test_a_name_says_what_a_pattern_does_even_if_another_does_the_same():
    edits = np.array([KINDS["shortens"]] * 2)
    assert names(edits, np.array([0, 2]), 3) == ["shortens", "unused", "shortens 2"]
