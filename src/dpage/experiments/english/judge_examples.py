"""What the judge learns from: a model's own labelled rewrites, and mistakes made on purpose."""

from collections import defaultdict
from itertools import chain, islice
from pathlib import Path
from random import Random

from dpage.experiments.english import corpus
from dpage.experiments.english.corpus import CORRECTIONS, LABELLED, USABLE, rows
from dpage.experiments.english.mistakes import Example, spoil
from dpage.rewriting.meaning.check import as_judged
from dpage.rewriting.meaning.rules import fault
from dpage.text.words import wording

EACH = 3  # the most sound rewrites of one source, and the most unsound; more would teach little


def labelled(folder: Path, held_out: int) -> tuple[list[Example], list[Example]]:
    """To train on, and those of the first `held_out` sources. None breaks a rule of the check."""
    corrections = ((source, *rest) for source, _, *rest in rows(folder / CORRECTIONS))
    spared, groups = corpus.held_out(folder), defaultdict(list)
    for source, rewrite, label in chain(rows(folder / LABELLED), corrections):
        # The label `same` says nothing of meaning, and a correction is not the model's own.
        if label not in ("same", "corrected") and wording(source) not in spared:
            groups[source, label == USABLE].append(rewrite)
    random, examples = Random(1), []
    for (source, sound), rewrites in groups.items():
        judged = [rewrite for rewrite in dict.fromkeys(rewrites) if not fault(source, rewrite)]
        drawn = random.sample(judged, min(EACH, len(judged)))
        examples += [Example(*as_judged(source, rewrite), sound) for rewrite in drawn]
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
