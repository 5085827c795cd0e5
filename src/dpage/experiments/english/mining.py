"""Paraphrases that people wrote: English sentences of Tatoeba that share a translation."""

import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations
from pathlib import Path
from random import Random

from dpage.errors import DpageError
from dpage.rewriting.meaning.check import Pair
from dpage.rewriting.meaning.rules import fault
from dpage.text.words import overlap, wording, words

SHORTEST = 5  # words
CLOSEST = 0.5  # overlap with the source; the judge has no lack of timid rewrites
ENTAILED = 0.72  # each way
PERSONS = {"i", "you", "he", "she", "it", "we", "they"}  # a translation often leaves these open


def translations(archive: Path) -> Iterator[tuple[str, str]]:
    """Each English sentence with its translation, from a zip file as manythings.org packs them."""
    try:
        with zipfile.ZipFile(archive) as files:
            names = [name for name in files.namelist() if name.endswith(".txt")]
            name = max(names, key=lambda name: files.getinfo(name).file_size)
            lines = files.read(name).decode("utf-8-sig").splitlines()
    except (zipfile.BadZipFile, ValueError) as error:
        raise DpageError(f"{archive}: not a zip file of Tatoeba's sentences ({error})") from None
    for number, line in enumerate(lines, 1):
        english, *rest = line.split("\t")
        if rest:
            yield english, rest[0]
        elif line.strip():
            raise DpageError(f"{archive}: {name}, line {number}: no tab before the translation")


def candidates(translated: Iterable[tuple[str, str]]) -> list[Pair]:
    """Bold pairs that break no rule of the meaning check, one for each source, shuffled."""
    groups: dict[str, set[str]] = defaultdict(set)
    for english, translation in translated:
        groups[translation].add(english)
    random, pairs = Random(1), {}
    for group in groups.values():
        for pair in combinations(sorted(group), 2):
            source, rewrite = random.sample(pair, 2)
            if _promising(source, rewrite):
                pairs[source] = rewrite
    return random.sample(sorted(pairs.items()), len(pairs))


def _promising(source: str, rewrite: str) -> bool:
    ours, theirs = wording(source), wording(rewrite)
    return (
        len(words(source)) >= SHORTEST
        and ours != theirs
        and PERSONS & {*ours} == PERSONS & {*theirs}
        and overlap(source, rewrite) <= CLOSEST
        and not fault(source, rewrite)
    )


def filtered(
    pairs: Sequence[Pair], entails: Callable[[Sequence[Pair]], list[float]], count: int
) -> list[Pair]:
    """The first `count` pairs whose sentences entail each other."""
    kept: list[Pair] = []
    for start in range(0, len(pairs), 32):
        if len(kept) >= count:
            break
        some = pairs[start : start + 32]
        both_ways = zip(entails(some), entails([(b, a) for a, b in some]), strict=True)
        kept += [pair for pair, two in zip(some, both_ways, strict=True) if min(two) >= ENTAILED]
    return kept[:count]
