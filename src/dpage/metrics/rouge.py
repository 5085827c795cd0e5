"""ROUGE-L: the F1 of the longest common subsequence of words, with the best reference.

On ASCII text it equals the `rouge-score` package's without stemming. That package drops all other
letters, and is too slow for a large test set, so RapidFuzz finds the subsequences.
"""

from array import array
from itertools import repeat
from unicodedata import normalize

import numpy as np
import regex

from dpage.metrics.checks import Rows
from dpage.metrics.tokens import Floats
from dpage.text.words import UNSPACED

# A run of letters and digits, or one character of a script that has no spaces.
_WORD = regex.compile(rf"[{UNSPACED}]|[[\p{{L}}\p{{M}}\p{{N}}]--[{UNSPACED}]]+", regex.V1)
_MOST_WORDS = 500_000  # about half as many as Unicode has characters


class _Codes(dict[str, str]):
    """A token's words as one character each, since RapidFuzz is fastest on strings."""

    def __init__(self) -> None:
        self.words: dict[str, str] = {}

    def __missing__(self, token: str) -> str:
        found = _WORD.findall(normalize("NFC", token).lower())
        self[token] = "".join(self.words.setdefault(one, chr(len(self.words))) for one in found)
        return self[token]


def item_rouge_l(outputs: Rows, references: Rows) -> Floats:
    """(items, decoders)."""
    from rapidfuzz.distance import Indel

    # 1 - insertions and deletions / both lengths, which is 2 × LCS / both lengths, the F1.
    f1 = Indel.normalized_similarity
    codes, scores = _Codes(), array("d")
    for row, texts in zip(outputs, references, strict=True):
        if len(codes.words) > _MOST_WORDS:
            codes = _Codes()
        code = codes.__getitem__
        targets = ["".join(map(code, text.split())) for text in texts]
        for text in row:
            words = "".join(map(code, text.split()))
            scores.append(max(map(f1, repeat(words), targets)) if words else 0.0)
    return np.frombuffer(scores).reshape(len(outputs), -1)
