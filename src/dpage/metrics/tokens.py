"""Texts as integer word ids, a chunk of items at a time."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, count
from typing import Any
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray
from sacrebleu.metrics.bleu import BLEU

from dpage.errors import DpageError
from dpage.metrics.checks import Rows

Ints = NDArray[np.integer]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Statistics = dict[str, NDArray[Any]]  # the first axis of each is the item

TOKENIZERS = ("none", "13a", "intl", "char")
CHUNK_CHARACTERS = 200_000  # small enough that a chunk's tables stay in the processor's cache


class Vocabulary:
    """Gives every word an id of its own: no word is unknown, and none is special."""

    def __init__(self, tokenize: str) -> None:
        self._split = splitter(tokenize)
        self._ids: defaultdict[str, int] = defaultdict(count().__next__)

    def words(self) -> list[str]:
        return list(self._ids)

    def encode(self, texts: Iterable[str]) -> tuple[Ints, Ints, list[str]]:
        """All word ids end to end, each text's length, and each text with its tokens spaced."""
        ids: list[int] = []
        lengths, spaced = [], []
        look_up = self._ids.__getitem__
        for tokens in map(self._split, texts):
            ids += map(look_up, tokens)
            lengths.append(len(tokens))
            spaced.append(" ".join(tokens))
        return np.fromiter(ids, np.int32, len(ids)), np.array(lengths), spaced


def splitter(tokenize: str) -> Callable[[str], list[str]]:
    """Text to tokens. An accent is the same whether or not it is composed with its letter."""
    if tokenize not in TOKENIZERS:
        raise DpageError(f"tokenize must be one of {', '.join(TOKENIZERS)}, not {tokenize!r}")
    if tokenize == "none":
        return lambda text: normalize("NFC", text).split()
    tokenizer = BLEU(tokenize=tokenize).tokenizer

    def split(text: str) -> list[str]:
        return str(tokenizer(normalize("NFC", text).rstrip())).split()

    if tokenize != "13a":
        return split
    # No rule of 13a looks beyond a space, except that it joins a word hyphenated over two lines.
    # So each distinct word need be split only once.
    pieces = cache(split)
    return lambda text: split(text) if "\n" in text else [*chain(*map(pieces, text.split()))]


@dataclass(frozen=True)
class Chunk:
    """Some items' texts in one row: all sources, then all outputs, then all references."""

    decoders: int
    reference_counts: Ints  # (items,)
    texts: list[str]
    lengths: Ints  # (texts,)
    words: Ints  # (tokens,)

    @property
    def items(self) -> int:
        return len(self.reference_counts)

    @property
    def reference_items(self) -> Ints:
        return np.repeat(np.arange(self.items), self.reference_counts)

    def by_role(self, values: Ints) -> tuple[Ints, Ints, Ints]:
        """Split one value a text into (items,), (items, decoders) and (references,)."""
        sources, outputs, references = np.split(
            values, [self.items, self.items * (1 + self.decoders)]
        )
        return sources, outputs.reshape(self.items, self.decoders), references


def chunks(
    sources: Sequence[str], outputs: Rows, references: Rows, vocabulary: Vocabulary
) -> Iterator[Chunk]:
    for span in _spans(sources, outputs, references):
        words, lengths, texts = vocabulary.encode(
            chain(sources[span], *outputs[span], *references[span])
        )
        counts = np.array([len(row) for row in references[span]])
        yield Chunk(len(outputs[0]), counts, texts, lengths, words)


def _spans(sources: Sequence[str], outputs: Rows, references: Rows) -> Iterator[slice]:
    start = size = 0
    for stop, (source, row, targets) in enumerate(zip(sources, outputs, references, strict=True)):
        if size >= CHUNK_CHARACTERS:
            yield slice(start, stop)
            start, size = stop, 0
        size += len(source) + len(row) + sum(map(len, row)) + sum(map(len, targets))
    yield slice(start, len(sources))


@dataclass(frozen=True)
class Written:
    """Every word that the decoders wrote, for the metrics that are not sums over items."""

    words: Ints  # (tokens,), item by item and within an item decoder by decoder
    lengths: Ints  # (items, decoders)
    vocabulary: list[str]


def output_words(chunk: Chunk) -> Ints:
    sources, outputs, _ = chunk.by_role(chunk.lengths)
    return chunk.words[sources.sum() :][: outputs.sum()].copy()  # a view would keep the chunk


def written(outputs: Rows, tokenize: str) -> Written:
    vocabulary = Vocabulary(tokenize)
    words, lengths = [], []
    for chunk in chunks([""] * len(outputs), outputs, [()] * len(outputs), vocabulary):
        words.append(chunk.words)
        lengths.append(chunk.by_role(chunk.lengths)[1])
    return Written(np.concatenate(words), np.concatenate(lengths), vocabulary.words())
