import random

from dpage.experiments.paper.baselines.sorting import sorted_by_words
from dpage.metrics import jd


def test_sorting_raises_jd_and_writes_nothing_new():
    draw = random.Random(0)
    verbs = ["must", "should", "may"]
    rows = [[f"we {verb} w{n % 7}" for verb in draw.sample(verbs, 3)] for n in range(300)]
    dealt = sorted_by_words(rows)
    assert list(map(sorted, dealt)) == list(map(sorted, rows))
    assert len({tuple(text.split()[1] for text in row) for row in dealt}) == 1
    assert jd(dealt) > 100 * jd(rows)


def test_empty_outputs_stay():
    assert sorted_by_words([["", ""]]) == [["", ""]]
