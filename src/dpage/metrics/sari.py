"""SARI as Xu et al. 2016's own script computes it, which folds case and scores 0/0 as 0."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dpage.metrics.checks import Rows, check_items
from dpage.metrics.ngrams import Counts, count_ngrams
from dpage.metrics.tokens import Chunk, Floats, Vocabulary, chunks


def sari(
    sources: Sequence[str], outputs: Rows, references: Rows, *, tokenize: str = "none"
) -> list[float]:
    """Each decoder's SARI, from 0 to 1: the mean over items."""
    check_items(outputs, sources=sources, references=references)
    parts = chunks(sources, outputs, references, Vocabulary(tokenize))
    values = np.concatenate([item_sari(chunk, count_ngrams(chunk)) for chunk in parts])
    return [float(value) for value in values.mean(0)]


def item_sari(chunk: Chunk, tables: list[Counts]) -> Floats:
    """(items, decoders)."""
    everything = " ".join(chunk.texts)
    if everything.lower() != everything:  # else BLEU's tables serve
        lowered = map(str.lower, chunk.texts)
        tables = count_ngrams(replace(chunk, words=Vocabulary("none").encode(lowered)[0]))
    total = np.zeros((chunk.decoders, chunk.items))
    for table in tables:
        old = table.where(table.source > 0)
        # The references' counts are summed, so the others are scaled to weigh as much.
        scale = chunk.reference_counts[old.item]
        old = replace(old, source=old.source * scale, outputs=old.outputs * scale)
        total += _keeping(old) + _deleting(old) + _adding(table)
    return total.T / (3 * len(tables))


def _keeping(old: Counts) -> Floats:
    kept = np.minimum(old.source, old.outputs)
    wanted = np.minimum(old.source, old.reference_sum)
    good = np.minimum(kept, wanted)
    precision = _ratio(old.per_item(_ratio(good, kept)), old.per_item(kept > 0))
    recall = _ratio(old.per_item(_ratio(good, wanted)), old.per_item(wanted > 0))
    return _f1(precision, recall)


def _deleting(old: Counts) -> Floats:
    """Precision alone, since deleting too much harms more than deleting too little."""
    deleted = np.maximum(old.source - old.outputs, 0)
    good = np.maximum(deleted - old.reference_sum, 0)
    return _ratio(old.per_item(_ratio(good, deleted)), old.per_item(deleted > 0))


def _adding(table: Counts) -> Floats:
    new = table.source == 0
    added = table.per_item(new & (table.outputs > 0))
    wanted = table.where(new & (table.reference_sum > 0))
    good = wanted.per_item(wanted.outputs > 0)
    return _f1(_ratio(good, added), _ratio(good, wanted.per_item(wanted.reference_sum > 0)))


def _f1(precision: Floats, recall: Floats) -> Floats:
    return _ratio(2 * precision * recall, precision + recall)


def _ratio(part: NDArray[Any], whole: NDArray[Any]) -> Floats:
    ratio: Floats = part / (whole + (whole == 0))  # the part is 0 wherever the whole is
    return ratio
