"""Text to token ids and back, by whole words as in the paper."""

import json
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple, Protocol, Self

import numpy as np

from dpage.data.arrays import Ints

PAD, UNK, BOS, EOS = range(4)
SPECIALS = 4


class Source(NamedTuple):
    ids: list[int]
    originals: list[str]  # what the ids cannot spell, and an output may need


class Outputs(NamedTuple):
    """N outputs of a search, which are turned into text together."""

    ids: Ints  # [N, T]: each ends before its first end marker
    attended: Ints  # [N, T]: the source position with the most attention at each step
    sources: Sequence[Source]
    source_of: Ints  # [N]


class Vocabulary(Protocol):
    slots: range  # ids that stand for a word of the source, and mean nothing without it

    def __len__(self) -> int: ...
    def encode(self, text: str) -> Source: ...
    def encode_pair(self, source: str, target: str) -> tuple[list[int], list[int]]: ...
    def decode(self, outputs: Outputs) -> list[str]: ...
    def to_bytes(self) -> bytes: ...


class Spellings:
    """Finds the known word that differs from another only in how its accents are encoded."""

    def __init__(self, known: Collection[str]) -> None:
        self._known = known
        self._by_composed = {unicodedata.normalize("NFC", word): word for word in known}

    def __call__(self, word: str) -> str:
        if word in self._known:
            return word
        return self._by_composed.get(unicodedata.normalize("NFC", word), word)


class Words:
    """The special tokens have ids but no spelling, so a user's own `<unk>` is a plain word."""

    slots = range(0)

    def __init__(self, words: Sequence[str]) -> None:
        self._words = list(words)
        self._ids = {word: index for index, word in enumerate(words, SPECIALS)}
        self._spelling = Spellings(self._ids)
        self._spelt = np.array(["\n"] * SPECIALS + [f"{word} " for word in words], object)

    @classmethod
    def learn(cls, pairs: Iterable[tuple[str, str]], size: int) -> Self:
        counts: Counter[str] = Counter()
        for source, target in pairs:
            counts.update(f"{source} {target}".split())
        return cls([word for word, _ in counts.most_common(size)])

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        return cls(json.loads(content)["words"])

    def to_bytes(self) -> bytes:
        return json.dumps({"words": self._words}, ensure_ascii=False).encode()

    def __len__(self) -> int:
        return SPECIALS + len(self._words)

    def encode(self, text: str) -> Source:
        words = text.split()
        known = self._ids.get
        return Source([known(word) or known(self._spelling(word), UNK) for word in words], words)

    def encode_pair(self, source: str, target: str) -> tuple[list[int], list[int]]:
        return self.encode(source).ids, self.encode(target).ids

    def decode(self, outputs: Outputs) -> list[str]:
        """An unknown word becomes the source word that had the most attention at its step."""
        ids, attended, sources, source_of = outputs
        written = np.arange(ids.shape[1]) <= (ids == EOS).argmax(1)[:, None]
        tokens = ids[written]
        words = self._spelt[tokens]
        if len(unknown := np.flatnonzero(tokens == UNK)):
            places = source_of[written.nonzero()[0][unknown]], attended[written][unknown]
            copied = zip(*(part.tolist() for part in places), strict=True)
            words[unknown] = [f"{sources[row].originals[at]} " for row, at in copied]
        return "".join(words.tolist()).replace(" \n", "\n").split("\n")[:-1]
