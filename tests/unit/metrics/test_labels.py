import pytest

from dpage.errors import DpageError
from dpage.metrics import label_recovery


def test_patterns_that_are_the_labels_renamed():
    assigned, labels = [2, 0, 1] * 100, ["x", "y", "z"] * 100
    result = label_recovery(assigned, labels, assigned, labels)
    assert (result["accuracy"], result["nmi"]) == (1, pytest.approx(1))
    assert result["chance"] == pytest.approx(1 / 3, abs=0.03)
    assert result["counts"] == [[0, 100, 0], [0, 0, 100], [100, 0, 0]]
    assert result["labels"] == ["x", "y", "z"]


def test_the_map_is_chosen_on_validation_data():
    assert label_recovery([0, 1], [0, 1], [1, 0], [0, 1])["accuracy"] == 0


def test_two_patterns_cannot_share_a_label():
    assigned, labels = [0, 1, 2, 2], ["x", "x", "y", "y"]
    result = label_recovery(assigned, labels, assigned, labels)
    assert (result["accuracy"], result["nmi"]) == (0.75, pytest.approx(0.8))


@pytest.mark.parametrize("labels", [["x", "y"], ["x", "x"]])
def test_one_pattern_for_everything_is_chance(labels):
    result = label_recovery([0, 0], labels, [0, 0], labels)
    assert (result["accuracy"], result["nmi"]) == (result["chance"], 0)


def test_unequal_lengths_are_refused():
    with pytest.raises(DpageError, match="test pairs have 2 assignments and 1 labels"):
        label_recovery([0], ["x"], [0, 1], ["x"])
