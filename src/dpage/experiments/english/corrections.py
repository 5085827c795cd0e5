"""The ready model's own rewrites, as marked and corrected for its second round of training."""

from collections import defaultdict
from pathlib import Path

from dpage.errors import DpageError
from dpage.experiments.english.corpus import CORRECTIONS, REVERSED, USABLE, held_out, rows
from dpage.experiments.english.ranking import Preference
from dpage.text.words import wording

GOOD = (USABLE, "corrected")  # the model's own, or the reader's in its place
FAULTS = (REVERSED, "grammar", "meaning", "same")  # of rubric.md


def preferences(folder: Path, valid: int) -> tuple[list[Preference], list[Preference]]:
    """To train on, and those of the first `valid` sources. None is of a `held_out` text."""
    path = folder / CORRECTIONS
    good: dict[str, dict[int, str]] = defaultdict(dict)
    faulty: dict[tuple[str, int], list[str]] = defaultdict(list)
    for line, (source, number, rewrite, label) in enumerate(rows(path), 2):
        where = f"{path}, line {line}"
        if not number.isdecimal() or (pattern := int(number) - 1) < 0:
            raise DpageError(f"{where}: the pattern is {number!r}, not a number from 1 up")
        if label not in GOOD + FAULTS:
            raise DpageError(f"{where}: the label is {label!r}, none of {', '.join(GOOD + FAULTS)}")
        if (label in GOOD) == (pattern in good[source]):
            raise DpageError(f"{where}: a source's pattern has one good rewrite, which comes first")
        if label in GOOD:
            good[source][pattern] = rewrite
        else:
            faulty[source, pattern].append(rewrite)
    spared = held_out(folder)
    by_source = [
        [Preference(source, k, rewrite, faulty[source, k]) for k, rewrite in own.items()]
        for source, own in good.items()
        if wording(source) not in spared
    ]
    if len(by_source) <= valid:
        raise DpageError(f"{path}: has {len(by_source)} sources, and {valid} are to validate")
    train, validation = by_source[valid:], by_source[:valid]
    return [one for own in train for one in own], [one for own in validation for one in own]
