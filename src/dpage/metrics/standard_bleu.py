"""BLEU as the `sacrebleu` command gives it by default: 13a tokens, exponential smoothing, 0 to 100.

sacrebleu tokenises and computes the score. The n-grams are counted as in bleu.py, which gives the
same counts several times faster.
"""

from unicodedata import normalize

import numpy as np
from sacrebleu.metrics.bleu import BLEU

from dpage.metrics.bleu import against_references
from dpage.metrics.checks import Rows
from dpage.metrics.ngrams import ORDERS, count_ngrams
from dpage.metrics.tokens import Floats, Ints, Vocabulary, chunks, splitter

TOKENIZE = "13a"


def statistics(
    outputs: Rows, references: Rows, tokenize: str, counted: Ints, words: list[str]
) -> Ints:
    """(items, decoders, 10). `counted` is the same with `tokenize`, which found these `words`."""
    if tokenize == TOKENIZE:
        return counted
    if tokenize != "none":
        return _count(outputs, references)
    # Most of a corpus that is tokenised already stays as it is, and need not be counted again.
    split = splitter(TOKENIZE)
    changed = {word for word in words if split(word) != [word] or word.endswith("-")}
    items = [
        item
        for item, (row, targets) in enumerate(zip(outputs, references, strict=True))
        if not changed.isdisjoint(normalize("NFC", " ".join([*row, *targets])).split())
    ]
    counted = counted.copy()
    if items:
        counted[items] = _count([outputs[i] for i in items], [references[i] for i in items])
    return counted


def _count(outputs: Rows, references: Rows) -> Ints:
    parts = chunks([""] * len(outputs), outputs, references, Vocabulary(TOKENIZE))
    return np.concatenate([against_references(part, count_ngrams(part)) for part in parts])


def corpus_score(sums: Floats) -> float:
    length, reference_length, *counts = map(int, sums.tolist())
    result = BLEU.compute_bleu(counts[:ORDERS], counts[ORDERS:], length, reference_length, "exp")
    return min(float(result.score), 100.0)  # rounding puts a perfect score just above 100


def signature(references: Rows) -> str:
    metric, counts = BLEU(tokenize=TOKENIZE), set(map(len, references))
    metric.num_refs = counts.pop() if len(counts) == 1 else -1  # sacrebleu's code for "varies"
    return str(metric.get_signature())
