"""Kinds of rewriting, told apart by three measures that need no network.

They give the rule `measured` its assignments, and any model's patterns their names.
"""

import math
from collections import Counter
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dpage.text.words import words

Floats = NDArray[np.float64]


class Edits(NamedTuple):
    new: float  # the share of the target's words that the source lacks
    moved: float  # of all pairs of kept words, the share whose order is reversed
    length: float  # the log of the ratio of the lengths


SWAPS_WORDS = "swaps words"
# A typical pair of each kind. The first K are where the rule `measured` starts its K patterns.
KINDS = {
    SWAPS_WORDS: Edits(0.3, 0.0, 0.0),
    "reorders": Edits(0.12, 0.45, 0.05),
    "shortens": Edits(0.25, 0.1, -0.33),
    "restructures": Edits(0.55, 0.2, 0.28),
    "rewords freely": Edits(0.65, 0.1, -0.05),
    "lengthens": Edits(0.33, 0.0, 0.35),
    "changes little": Edits(0.07, 0.0, 0.0),
}
MOST_WORDS = 100  # only so many words are compared for order, as that takes quadratic time


def measure(source: str, target: str) -> Edits:
    before, after = words(source), words(target)
    had, has = Counter(before), Counter(after)
    # The source positions of the words that occur exactly once on each side, in the target's order.
    places = [before.index(word) for word in after if had[word] == has[word] == 1][:MOST_WORDS]
    reversals = [first > second for first, second in combinations(places, 2)]
    return Edits(
        new=(has - had).total() / max(1, len(after)),
        moved=sum(reversals) / max(1, len(reversals)),
        length=math.log(max(1, len(after)) / max(1, len(before))),
    )


def distances(edits: Floats, centres: Floats) -> Floats:
    """The squared distance from each pair's measures to each centre, [pairs, centres]."""
    squares: Floats = np.square(edits[:, None] - centres).sum(-1)
    return squares


def names(edits: Floats, winners: NDArray[np.int64], patterns: int) -> list[str]:
    """Each pattern's nearest kind, by the mean of the pairs that it won. A repeat is numbered."""
    typical, seen, found = np.array(list(KINDS.values())), Counter[str](), []
    for pattern in range(patterns):
        own, name = edits[winners == pattern], "unused"
        if len(own):
            name = list(KINDS)[distances(own.mean(0, keepdims=True), typical).argmin()]
        seen[name] += 1
        found.append(name if seen[name] == 1 else f"{name} {seen[name]}")
    return found
