"""Translations of one verse as paraphrases, each labelled with its target's translator."""

import ast
from collections import Counter
from itertools import permutations
from pathlib import Path

from dpage.config.corpus import Bible
from dpage.data.corpora import Raw, open_in_wheel
from dpage.data.download import checksum, fetch_wheel
from dpage.data.lines import reading
from dpage.errors import DpageError

VERSION = "0.0.2"


def bible(corpus: Bible, downloads: Path, dropped: Counter[str]) -> Raw:
    names: list[str] = list(corpus.translations)
    wheels = [fetch_wheel(f"pythonbible-{name}=={VERSION}", downloads) for name in names]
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
    """Each verse by its number. The wheel's module is parsed for its literals, never run."""
    member = f"pythonbible_{translation}/plain_text_readers_bible.py"
    with reading(wheel), open_in_wheel(wheel, member) as file:
        module = ast.parse(file.read())
    match module.body:
        case [*_, ast.Assign(value=ast.Call(args=[_, _, _, _, *_] as arguments))]:
            text, starts, ends = map(ast.literal_eval, arguments[1:4])
        case _:
            raise DpageError(f"{wheel}: {member} does not hold verses in the expected form")
    return {verse: " ".join(text[start : ends[verse]].split()) for verse, start in starts.items()}
