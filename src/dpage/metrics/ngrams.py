"""One table of n-gram counts for each order, which BLEU and SARI both read."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dpage.metrics.tokens import Chunk, Floats, Ints

ORDERS = 4


@dataclass(frozen=True)
class Counts:
    """A column for each distinct n-gram of each item, sorted by item."""

    items: int
    item: Ints  # (ngrams,)
    source: Ints  # (ngrams,)
    outputs: Ints  # (decoders, ngrams)
    reference_sum: Ints  # (ngrams,), over the item's references
    reference_max: Ints  # (ngrams,)

    def where(self, mask: NDArray[np.bool_]) -> "Counts":
        kept = np.flatnonzero(mask)
        return Counts(
            self.items,
            self.item[kept],
            self.source[kept],
            self.outputs.take(kept, axis=1),
            self.reference_sum[kept],
            self.reference_max[kept],
        )

    def per_item(self, values: NDArray[Any]) -> Floats:
        """Sum (..., ngrams) into (..., items)."""
        starts = self._starts
        sums = np.zeros((*values.shape[:-1], self.items))
        sums[..., self.item[starts]] = np.add.reduceat(values, starts, axis=-1)
        return sums

    @cached_property
    def _starts(self) -> Ints:
        return np.flatnonzero(np.diff(self.item, prepend=-1))


def count_ngrams(chunk: Chunk) -> list[Counts]:
    items, decoders = np.arange(chunk.items), chunk.decoders
    text_item = np.concatenate([items, items.repeat(decoders), chunk.reference_items])
    text_row = np.full(len(text_item), decoders + 1)  # the references share the table's last row
    text_row[: chunk.items] = 0
    text_row[chunk.items : chunk.items * (1 + decoders)] = np.tile(
        1 + np.arange(decoders), len(items)
    )

    text = np.repeat(np.arange(len(text_item)), chunk.lengths)
    ends = np.cumsum(chunk.lengths)
    start = np.arange(len(text))
    size = int(chunk.words.max(initial=0)) + 1
    # An n-gram is its prefix and one more word. With the item as the empty prefix, no two items
    # share an id, and the ids come sorted by item.
    ngram, item = text_item[text], items
    tables = []
    for order in range(ORDERS):
        fits = start + order < ends[text]
        start, text = start[fits], text[fits]
        keys, ngram = np.unique(
            ngram[fits] * size + chunk.words[start + order], return_inverse=True
        )
        item = item[keys // size]
        row = text_row[text]
        table = np.bincount(row * len(keys) + ngram, minlength=(decoders + 2) * len(keys))
        table = table.reshape(decoders + 2, len(keys))
        in_reference = row > decoders
        most = _most_in_one_text(ngram[in_reference], text[in_reference], len(keys))
        tables.append(Counts(chunk.items, item, table[0], table[1:-1], table[-1], most))
    return tables


def _most_in_one_text(ngram: Ints, text: Ints, ngrams: int) -> Ints:
    pairs, counts = np.unique(text * ngrams + ngram, return_counts=True)
    most = np.zeros(ngrams, np.int64)
    np.maximum.at(most, pairs % ngrams, counts)
    return most
