"""Corpus BLEU-4 with add-one smoothing: sacrebleu's statistics, counted for all decoders at once.

The last axis of each array of statistics holds what sacrebleu keeps for a sentence: the output's
length, the reference's length, four counts of matched n-grams and four counts of n-grams.
"""

import numpy as np
from sacrebleu.metrics.bleu import BLEU

from dpage.metrics.checks import Rows, check_items
from dpage.metrics.ngrams import ORDERS, Counts, count_ngrams
from dpage.metrics.tokens import Chunk, Floats, Ints, Vocabulary, chunks


def bleu(outputs: Rows, references: Rows, *, tokenize: str = "none") -> list[float]:
    """Each decoder's multi-reference BLEU, from 0 to 1."""
    check_items(outputs, references=references)
    parts = chunks([""] * len(outputs), outputs, references, Vocabulary(tokenize))
    sums = np.sum([against_references(c, count_ngrams(c)).sum(0) for c in parts], axis=0)
    return [corpus_bleu(decoder) for decoder in sums]


def corpus_bleu(sums: Floats) -> float:
    length, reference_length, *counts = map(int, sums.tolist())
    result = BLEU.compute_bleu(
        counts[:ORDERS], counts[ORDERS:], length, reference_length, "add-k", smooth_value=1
    )
    return min(float(result.score) / 100, 1.0)  # rounding puts a perfect score just above 1


def against_references(chunk: Chunk, tables: list[Counts]) -> Ints:
    """(items, decoders, 10)."""
    _, lengths, reference_lengths = chunk.by_role(chunk.lengths)
    shared = [table.where(table.reference_max > 0) for table in tables]
    matches = [t.per_item(np.minimum(t.outputs, t.reference_max)).T for t in shared]
    return _statistics(lengths, _closest(chunk, lengths, reference_lengths), matches)


def against_source(chunk: Chunk, tables: list[Counts]) -> Ints:
    """(items, decoders, 10), with the source as the only reference."""
    source_lengths, lengths, _ = chunk.by_role(chunk.lengths)
    shared = [table.where(table.source > 0) for table in tables]
    matches = [t.per_item(np.minimum(t.outputs, t.source)).T for t in shared]
    return _statistics(lengths, np.broadcast_to(source_lengths[:, None], lengths.shape), matches)


def against_each_other(chunk: Chunk, tables: list[Counts]) -> Ints:
    """(items, 10), summed over every ordered pair of two decoders, one as the other's reference."""
    _, lengths, _ = chunk.by_role(chunk.lengths)
    others = chunk.decoders - 1
    matches = []
    for table in tables:
        shared = table.where((table.outputs > 0).sum(0) > 1)
        # Once sorted, a count is the smaller one in its pairs with all that come after it.
        pairs = 2 * np.arange(others, -1, -1)[:, None]
        matches.append(shared.per_item((pairs * np.sort(shared.outputs, axis=0)).sum(0)))
    totals = [others * np.maximum(lengths - order, 0).sum(1) for order in range(ORDERS)]
    return np.stack([totals[0], totals[0], *matches, *totals], axis=-1).astype(np.int64)


def _closest(chunk: Chunk, lengths: Ints, reference_lengths: Ints) -> Ints:
    """For each output, the nearest of its references' lengths; the shorter one in a tie."""
    base = int(reference_lengths.max()) + 1
    candidates = reference_lengths[:, None]
    ranks = np.abs(lengths[chunk.reference_items] - candidates) * base + candidates
    starts = np.cumsum(chunk.reference_counts) - chunk.reference_counts
    best: Ints = np.minimum.reduceat(ranks, starts)
    return best % base


def _statistics(lengths: Ints, reference_lengths: Ints, matches: list[Floats]) -> Ints:
    totals = [np.maximum(lengths - order, 0) for order in range(ORDERS)]
    return np.stack([lengths, reference_lengths, *matches, *totals], axis=-1).astype(np.int32)
