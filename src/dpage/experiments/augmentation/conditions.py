"""The rows that each way of augmenting adds to a table."""

import random
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import cycle, islice
from typing import Any, NamedTuple

from dpage.augmenting.frames import augment
from dpage.augmenting.table import ORIGINAL, PATTERN
from dpage.rewriting.paraphraser import Paraphraser, Rewrites

TRIES = 20  # for a new order of a text's words: a short text has few
_WORD = re.compile(r"(\w+(?:['’.,-]\w+)*)")


class Row(NamedTuple):
    text: str
    label: str


class StoredRewrites(Paraphraser):
    """Answers with what a real paraphraser gave, so that no text is rewritten twice."""

    def __init__(self, patterns: int, found: Iterable[Rewrites]) -> None:
        self.patterns, self.names, self.check = patterns, [], None
        self.found = {rewrites.source: rewrites for rewrites in found}

    def stream(
        self, texts: Iterable[str], patterns: Sequence[int | str] | None = None, **options: Any
    ) -> Iterator[Rewrites]:
        return (self.found[text] for text in texts)


def reworded(rows: list[Row], model: Paraphraser, by_label: bool) -> list[Row]:
    """What `dpage augment` adds, with or without `--label`."""
    import pandas as pd  # drawing the rows need not wait for it

    table = augment(model, pd.DataFrame(rows), "text", label="label" if by_label else None)
    new = table[table[PATTERN] != ORIGINAL]
    return list(map(Row, new["text"], new["label"]))


def repeated(rows: list[Row], count: int) -> list[Row]:
    """Each row in turn. A draw takes its labels in turn too, so they stay balanced."""
    return list(islice(cycle(rows), count))


def swapped(rows: list[Row], count: int, rate: float, seed: int) -> list[Row]:
    """Each row in turn, with words swapped. A text's versions are the same in any draw."""
    versions = {text: _swaps(text, rate, random.Random(f"{seed} {text}")) for text, _ in rows}
    return [Row(next(versions[text]), label) for text, label in repeated(rows, count)]


def _swaps(text: str, rate: float, chance: random.Random) -> Iterator[str]:
    """The random swap of Wei and Zou (2019): `rate` swaps a word, and at least one.

    Punctuation stays in place, and no version comes twice while there are others to be found.
    """
    pieces, seen = _WORD.split(text), {text}
    places = range(1, len(pieces), 2)  # of the words
    while True:
        for _ in range(TRIES):
            new = pieces.copy()
            for _ in range(max(1, round(rate * len(places))) if len(places) > 1 else 0):
                first, second = chance.sample(places, 2)
                new[first], new[second] = new[second], new[first]
            if (version := "".join(new)) not in seen:
                break
        seen.add(version)
        yield version
