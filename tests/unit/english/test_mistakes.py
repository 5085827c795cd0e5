from random import Random

import pytest

from dpage.experiments.english.mistakes import spoil


@pytest.mark.parametrize(
    ("good", "spoilt"),
    [
        ("Unlock the door.", "Lock the door."),
        ("Now disconnect it.", "Now connect it."),
        ("It can't go on.", "It won't go on."),
        ("The soup was cold.", "The soup cold."),
        ("The cat saw the dog.", "The dog saw the cat."),
    ],
)
def test_each_kind_of_mistake_is_made(good, spoilt):
    assert spoilt in {spoil(good, "Go.", Random(seed)) for seed in range(30)}


def test_a_word_that_only_looks_prefixed_is_left_whole():
    assert spoil("Understand universities.", "Go.", Random(0)) is None
