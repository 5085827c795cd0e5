"""What the judge learns from: a model's own labelled rewrites, and mistakes made on purpose."""

from itertools import islice
from pathlib import Path
from random import Random

from dpage.experiments.english.corpus import USABLE, rows
from dpage.experiments.english.mistakes import Example, spoil
from dpage.rewriting.meaning.check import PLAIN_ENGLISH
from dpage.rewriting.meaning.rules import fault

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


def spoilt(every: list[list[str]], count: int) -> list[Example]:
    """A good rewrite of so many sources, each followed by a spoilt copy if one passes the rules.

    A row of `every` is a source and its rewrites.
    """
    random, examples = Random(1), []
    for source, *rewrites in random.sample(every, min(count, len(every))):
        good = random.choice(rewrites)
        examples.append(Example(source, good, True))
        bad = spoil(good, random.choice(every)[0], random)
        if bad and not fault(source, bad):
            examples.append(Example(source, bad, False))
    return examples
