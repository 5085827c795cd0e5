"""Outputs with gaps, where a model left a rewrite out.

The fast counts need K texts for every item. So each gap is counted as an empty text, and then all
that it added is taken off again: a gap is no output, neither a good one nor a bad one.
"""

from collections.abc import Sequence

import numpy as np

from dpage.metrics.ngrams import ORDERS
from dpage.metrics.tokens import Flags, Statistics

Gapped = Sequence[Sequence[str | None]]  # K for each item, of which at least one is a text

_LENGTHS = [0, 1, *range(-ORDERS, 0)]  # those of BLEU's statistics that are not matches


def without_gaps(statistics: Statistics, given: Flags) -> Statistics:
    """`given` is (items, decoders), and false at each gap."""
    decoders, outputs = given.shape[1], given.sum(1)
    # An output is paired with each of the others given, not with all K - 1.
    pairs = statistics["pairwise_bleu"].copy()
    pairs[:, _LENGTHS] = pairs[:, _LENGTHS] // (decoders - 1) * (outputs - 1)[:, None]
    # All empty texts of an item but the first were taken for duplicates.
    empty = statistics["length"] == 0
    repeats = [np.maximum(texts.sum(1) - 1, 0) for texts in (empty, empty & given)]
    counted: list[str] = [name for name in ("bleu", "self_bleu", "sacrebleu") if name in statistics]
    return statistics | {
        **{name: statistics[name] * given[..., None] for name in counted},
        **{name: statistics[name] * given for name in ("sari", "cut_or_padded")},
        "pairwise_bleu": pairs,
        "duplicates": statistics["duplicates"] - repeats[0] + repeats[1],
        "given": given,
    }
