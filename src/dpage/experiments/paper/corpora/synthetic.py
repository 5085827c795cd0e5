"""The synthetic sets, in which each source has five targets made by five known patterns."""

import random
from collections.abc import Callable
from itertools import islice
from typing import Any

from dpage.experiments.paper.corpora.settings import (
    SynLength,
    SynOrder,
    SynScale,
    SynSub,
    Synthetic,
)

Example = tuple[str, list[str]]  # a source, and its target under each pattern
Labelled = tuple[str, str, int]  # source, target, pattern


def generate(corpus: Synthetic) -> tuple[list[str], dict[str, list[Labelled]]]:
    """The patterns' names, and the pairs of each split. No source is in two splits."""
    names, draw = _TASKS[corpus.kind]
    rng = random.Random(corpus.seed)
    drawn: dict[str, list[str]] = {}
    while len(drawn) < corpus.test + corpus.valid + corpus.train:
        drawn.setdefault(*draw(corpus, rng))
    examples = iter(drawn.items())
    splits: dict[str, list[Labelled]] = {}
    # Held-out sources come first, so they stay the same when `train` or `shares` changes.
    for split, count in ("test", corpus.test), ("valid", corpus.valid), ("train", corpus.train):
        shares = corpus.shares if split == "train" else None
        splits[split] = [
            (source, targets[pattern], pattern)
            for source, targets in islice(examples, count)
            for pattern in (rng.choices(range(5), shares) if shares else range(5))
        ]
    return list(names), splits


def _substitution(corpus: SynSub, rng: random.Random) -> Example:
    length = rng.randint(corpus.min_length, corpus.max_length)
    words = [f"w{rng.randrange(corpus.words)}" for _ in range(length)]
    # The five dictionaries share no synonym: w7 becomes w7a in the first, w7e in the last.
    return " ".join(words), [" ".join(word + mark for word in words) for mark in "abcde"]


def _scale(corpus: SynScale, rng: random.Random) -> Example:
    return scale_example(rng.randint(corpus.low, corpus.high))


def scale_example(metres: int) -> Example:
    """A length in metres, and the same in five other units, with each digit a word."""
    kilometres = f"{metres // 1000}.{metres % 1000:03}"
    numbers = [kilometres, *(str(metres * 10**power) for power in (1, 2, 3, 6))]
    targets = [" ".join([*number, unit]) for number, unit in zip(numbers, _UNITS, strict=True)]
    return " ".join([*str(metres), "m"]), targets


def _unrepeated(corpus: SynOrder | SynLength, rng: random.Random) -> list[str]:
    """With a word repeated, two of the five targets could read the same."""
    length = rng.randint(corpus.min_length, corpus.max_length)
    return [f"w{index}" for index in rng.sample(range(corpus.words), length)]


def _order(corpus: SynOrder, rng: random.Random) -> Example:
    words = _unrepeated(corpus, rng)
    length = len(words)
    orders = [
        words[::-1],
        words[1:] + words[:1],
        words[-1:] + words[:-1],
        [word for start in range(0, length, 2) for word in reversed(words[start : start + 2])],
        words[length // 2 :] + words[: length // 2],
    ]
    return " ".join(words), [" ".join(order) for order in orders]


def _length(corpus: SynLength, rng: random.Random) -> Example:
    words = _unrepeated(corpus, rng)
    targets = [words[1:], words[:-1], words[::2], ["so", *words], words + words[-1:]]
    return " ".join(words), [" ".join(target) for target in targets]


_UNITS = ("km", "dm", "cm", "mm", "μm")
_ORDERS = ("reverse", "rotate left", "rotate right", "swap neighbours", "swap halves")
_LENGTHS = ("drop first", "drop last", "every other", "add a word", "repeat last")
_TASKS: dict[str, tuple[tuple[str, ...], Callable[[Any, random.Random], Example]]] = {
    "syn-sub": (tuple(f"dictionary {mark}" for mark in "abcde"), _substitution),
    "syn-scale": (_UNITS, _scale),
    "syn-order": (_ORDERS, _order),
    "syn-length": (_LENGTHS, _length),
}
