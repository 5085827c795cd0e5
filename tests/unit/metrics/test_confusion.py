import numpy as np
import pytest

from dpage.errors import DpageError
from dpage.experiments.paper.corpora.synthetic import scale_example
from dpage.metrics import confusion, recovered

TABLE_8B = [
    [0.047, 0.577, 0.719, 1.000, 0.612],
    [0.066, 1.000, 0.693, 0.598, 0.386],
    [0.055, 0.671, 1.000, 0.736, 0.502],
    [0.033, 0.407, 0.507, 0.607, 1.000],
    [1.000, 0.066, 0.057, 0.049, 0.032],
]


def test_perfect_decoders_give_the_papers_table_8b():
    # The paper's cells need integers up to 50,000, though its text says 10,000.
    numbers = np.random.default_rng(0).integers(1000, 50_001, 1000).tolist()
    references = [scale_example(number)[1] for number in numbers]
    patterns = np.argmax(TABLE_8B, axis=1)
    matrix = confusion([[row[p] for p in patterns] for row in references], references)
    assert np.array(matrix) == pytest.approx(np.array(TABLE_8B), abs=0.005)
    assert recovered(matrix) == 5


def test_rows_are_decoders_and_columns_patterns():
    assert confusion([["b", "c", "a"]], [["a", "b"]]) == [[0, 1], [0, 0], [1, 0]]


def test_every_item_needs_a_target_for_each_pattern():
    with pytest.raises(DpageError, match=r"references\[1\] has 1 texts"):
        confusion([["a"], ["a"]], [["a", "b"], ["a"]])


@pytest.mark.parametrize(
    ("matrix", "count"),
    [
        ([[1, 0], [1, 0]], 1),  # two decoders on one pattern
        ([[1, 1], [0, 0]], 1),  # one decoder on two patterns
        ([[1, 0.99], [0.99, 0]], 2),  # taking the best cell first would find one
        ([[0.989, 0], [0, 1], [0, 0]], 1),
        ([], 0),
    ],
)
def test_a_recovered_pattern_has_a_decoder_of_its_own(matrix, count):
    assert recovered(matrix) == count
