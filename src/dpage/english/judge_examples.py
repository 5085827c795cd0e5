"""What the judge learns from: a model's own labelled rewrites, and mistakes made on purpose."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from random import Random

from dpage.english.corpus import USABLE, rows, written
from dpage.meaning.check import PLAIN_ENGLISH
from dpage.meaning.mistakes import Example, spoil
from dpage.meaning.rules import fault

LABELLED = "labelled.tsv"


def labelled(folder: Path, held_out: int) -> tuple[list[Example], list[Example]]:
    """To train on, and those of the first `held_out` sources."""
    fit = PLAIN_ENGLISH.fit
    examples = [
        Example(fit(source), fit(rewrite), label == USABLE)
        for source, rewrite, label in rows(folder / LABELLED)
        if label != "same"  # which says nothing of meaning
    ]
    held = set(islice(dict.fromkeys(example.source for example in examples), held_out))
    return [e for e in examples if e.source not in held], [e for e in examples if e.source in held]


def spoilt(folder: Path, count: int, seed: int) -> list[Example]:
    """So many spoilt rewrites that no rule would catch, each after the good one."""
    random, every = Random(seed), written(folder)

    def examples() -> Iterator[Example]:
        for source, *rewrites in random.sample(every, len(every)):
            good = random.choice(rewrites)
            bad = spoil(good, random.choice(every)[0], random)
            if bad and not fault(source, bad):
                yield from (Example(source, good, True), Example(source, bad, False))

    return list(islice(examples(), 2 * count))
