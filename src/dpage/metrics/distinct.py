"""Distinct-n (Li et al. 2016) over the outputs of all decoders pooled."""

import numpy as np

from dpage.errors import DpageError
from dpage.metrics.checks import Rows, check_items
from dpage.metrics.tokens import Written, written


def distinct(outputs: Rows, n: int, *, tokenize: str = "none") -> float:
    """Distinct n-grams over all n-grams, none of which crosses outputs; 0 if there are none."""
    if n < 1:
        raise DpageError(f"n must be at least 1, not {n}")
    check_items(outputs)
    return distinct_share(written(outputs, tokenize), n)


def distinct_share(text: Written, n: int) -> float:
    lengths = text.lengths.ravel()
    if lengths.max() < n:
        return 0.0
    ends = np.cumsum(lengths)
    keys = text.words.astype(np.int64)
    fits = np.ones(len(keys), bool)
    for offset in range(1, n):
        if offset > 1:  # renumbered, so that the keys cannot overflow
            keys = np.unique(keys, return_inverse=True)[1]
        keys *= len(text.vocabulary)
        keys[:-offset] += text.words[offset:]
        fits[ends[lengths >= offset] - offset] = False
    keys = keys[fits]
    keys.sort()
    return (1 + int(np.count_nonzero(keys[1:] != keys[:-1]))) / len(keys)
