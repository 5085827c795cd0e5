"""Which pairs share a batch."""

from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from dpage.config.settings import RunSettings
from dpage.data.arrays import Ints, Pairs

GROUP_LIMIT = 64  # a source with thousands of targets must not become one giant batch
# A batch is padded in parts only if padding would take it past both of these.
MOST_CELLS = 8192
MOST_CELLS_A_TOKEN = 4


def plan_epoch(pairs: Pairs, settings: RunSettings, epoch: int) -> list[Ints]:
    """An epoch's batches as rows of `pairs`: a function of the seed and the epoch alone.

    A batch holds sources of one length. Targets are left mixed, since their length may be the very
    pattern to be learnt.
    """
    random = np.random.default_rng([settings.seed, epoch])
    unit_of = np.arange(len(pairs))
    if settings.model == "dpage" and settings.assignment in ("matched", "measured"):
        place = unit_of - np.searchsorted(pairs.group_of, pairs.group_of)
        unit_of = np.cumsum(place % GROUP_LIMIT == 0) - 1
    firsts = np.flatnonzero(np.diff(unit_of, prepend=-1))
    lengths = pairs.sources.lengths[pairs.source_of[firsts]]
    units = np.argsort(lengths + random.random(len(firsts)))

    sizes = pairs.targets.lengths + 1 if settings.batch_by == "tokens" else None
    unit_sizes = np.bincount(unit_of, sizes).astype(np.int64)[units]
    batch_of_unit = (np.cumsum(unit_sizes) - unit_sizes) // settings.batch
    counts = np.diff(firsts, append=len(pairs))[units]  # of pairs
    places = np.cumsum(counts) - counts
    rows = np.arange(len(pairs)) + np.repeat(firsts[units] - places, counts)
    batches = np.split(rows, places[np.flatnonzero(np.diff(batch_of_unit)) + 1])

    # Shuffled within a batch too, so that the order of a file can never break a tie.
    draws = random.random(len(pairs))
    chosen = (batches[at] for at in random.permutation(len(batches))[: settings.epoch_batches])
    return [longest_first(pairs, batch[draws[batch].argsort()]) for batch in chosen]


def epochs_ahead(
    pairs: Pairs, settings: RunSettings, first: int
) -> Generator[list[Ints], None, None]:
    """`plan_epoch` for each epoch from `first` on. A thread plans the next while one trains."""
    with ThreadPoolExecutor(1) as thread:
        coming = thread.submit(plan_epoch, pairs, settings, first)
        for epoch in range(first + 1, settings.epochs):
            batches, coming = coming.result(), thread.submit(plan_epoch, pairs, settings, epoch)
            yield batches
        yield coming.result()


def plan_evaluation(pairs: Pairs, tokens: int = 2048) -> list[Ints]:
    rows = np.argsort(pairs.sources.lengths[pairs.source_of], kind="stable")
    batch_of = np.cumsum(pairs.targets.lengths[rows] + 1) // tokens
    batches = np.split(rows, np.flatnonzero(np.diff(batch_of)) + 1)
    return [longest_first(pairs, batch) for batch in batches]


def padded_parts(pairs: Pairs, rows: Ints) -> list[Ints]:
    """Places in `rows`, in parts to pad separately: one, unless a few texts dwarf the others."""
    for lengths in (pairs.targets.lengths[rows] + 1, pairs.sources.lengths[pairs.source_of[rows]]):
        if len(rows) * lengths.max() > max(MOST_CELLS, MOST_CELLS_A_TOKEN * lengths.sum()):
            ascending = np.sort(lengths)
            spared = (ascending[-1] - ascending) * np.arange(1, len(rows) + 1)
            short = lengths <= ascending[spared.argmax()]
            sides = np.flatnonzero(~short), np.flatnonzero(short)
            return [side[part] for side in sides for part in padded_parts(pairs, rows[side])]
    return [np.arange(len(rows))]


def longest_first(pairs: Pairs, rows: Ints) -> Ints:
    return rows[np.argsort(-pairs.targets.lengths[rows], kind="stable")]
