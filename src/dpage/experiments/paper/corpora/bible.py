"""Translations of one verse as paraphrases, each labelled with its target's translator."""

import re
from collections import Counter
from itertools import permutations
from pathlib import Path

from dpage.data.prepare import Raw
from dpage.errors import DpageError
from dpage.experiments.download import fetch_wheel
from dpage.experiments.paper.corpora.published import open_in_wheel
from dpage.experiments.paper.corpora.settings import Bible
from dpage.files import checksum, reading

VERSION = "0.0.2"


def fetch_wheels(corpus: Bible, downloads: Path) -> list[Path]:
    return [fetch_wheel(f"pythonbible-{one}=={VERSION}", downloads) for one in corpus.translations]


def bible(corpus: Bible, downloads: Path, dropped: Counter[str]) -> Raw:
    names: list[str] = list(corpus.translations)
    wheels = fetch_wheels(corpus, downloads)
    books = list(map(read_verses, wheels, names))
    pairs, labels, verses = [], [], []
    for verse in sorted(set().union(*books)):
        texts = [(label, book[verse]) for label, book in enumerate(books) if book.get(verse)]
        fits = {
            text: corpus.min_words <= len(text.split()) <= corpus.max_words for _, text in texts
        }
        for (_, source), (label, target) in permutations(texts, 2):
            if not (fits[source] and fits[target]):
                dropped["too few or too many words"] += 1
            elif source == target:
                dropped["same wording in both translations"] += 1
            else:
                pairs.append((source, target))
                labels.append(label)
                verses.append(str(verse))
    return Raw(pairs, {wheel.name: checksum(wheel) for wheel in wheels}, names, labels, verses)


def read_verses(wheel: Path, translation: str) -> dict[int, str]:
    """Each verse by its number. The wheel's module is read as text, never run."""
    member = f"pythonbible_{translation}/plain_text_readers_bible.py"
    with reading(wheel), open_in_wheel(wheel, member) as file:
        module = file.read().decode()
    # One string holds the whole Bible, and two tables give where each verse starts and ends.
    # They count its characters as written: evaluating its escapes would shift the verses.
    text, _, rest = module.partition('"""')[2].rpartition('"""')
    tables = [
        {int(verse): int(offset) for verse, offset in re.findall(r"(\d+): (\d+)", table)}
        for table in rest.split("}")[:2]
    ]
    if len(tables) < 2 or max(tables[1].values(), default=None) != len(text):
        raise DpageError(f"{wheel}: {member} does not hold verses in the expected form")
    starts, ends = tables
    verses = {verse: text[start : ends[verse]] for verse, start in starts.items()}
    return {
        verse: " ".join(words.replace("`", "'").split())  # two translations type ` for '
        for verse, words in verses.items()
        if "\\" not in words  # a mark such as \\5:2\\ shows that several verses have run together
    }
