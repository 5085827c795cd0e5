"""A control for JD: the same outputs, dealt so that each place in the list keeps to its own words.

No model is involved, and each source keeps its set of outputs. Whatever JD this reaches is JD that
a system can have without writing anything new.
"""

from collections import Counter

import numpy as np

SAMPLE = 3000  # sources from which the places' tastes are learnt
ROUNDS = 8


def sorted_by_words(rows: list[list[str]]) -> list[list[str]]:
    from scipy import sparse  # slow to import, and one system of a study's many needs it
    from scipy.optimize import linear_sum_assignment

    places = len(rows[0])
    index: dict[str, int] = {}
    cells = Counter(
        (number, index.setdefault(word, len(index)))
        for number, text in enumerate(text for row in rows for text in row)
        for word in text.split()
    )
    if not cells:
        return rows
    shape = len(rows) * places, len(index)
    counts = sparse.csr_array((list(cells.values()), tuple(zip(*cells, strict=True))), shape)

    tastes = np.random.default_rng(0).standard_normal((len(index), places))
    for turn in range(ROUNDS + 1):
        some = counts if turn == ROUNDS else counts[: SAMPLE * places]
        gains = (some @ tastes).reshape(-1, places, places)
        dealt = np.array([linear_sum_assignment(gain, maximize=True)[1] for gain in gains])
        written = some.T @ np.eye(places)[dealt.ravel()] + 1
        tastes = np.log(written / written.sum(0))
    return [[row[i] for i in order] for row, order in zip(rows, dealt.argsort(1), strict=True)]
