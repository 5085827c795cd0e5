"""Which pairs share a batch, and the tensors of one batch."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from dpage.backbones.lstm.vocabulary import BOS, EOS
from dpage.config.settings import Training
from dpage.data.arrays import Ints, Pairs

GROUP_LIMIT = 64  # a source with thousands of targets must not become one giant batch


def plan_epoch(pairs: Pairs, settings: Training, epoch: int) -> list[Ints]:
    """An epoch's batches as rows of `pairs`: a function of the seed and the epoch alone.

    A batch holds sources of one length. Targets are left mixed, since their length may be the very
    pattern to be learnt.
    """
    random = np.random.default_rng([settings.seed, epoch])
    unit_of = np.arange(len(pairs))
    if settings.model == "dpage" and settings.assignment == "matched":
        place = unit_of - np.searchsorted(pairs.group_of, pairs.group_of)
        unit_of = np.cumsum(place % GROUP_LIMIT == 0) - 1
    firsts = np.flatnonzero(np.diff(unit_of, prepend=-1))
    lengths = pairs.sources.lengths[pairs.source_of[firsts]]
    units = np.argsort(lengths + random.random(len(firsts)))

    sizes = pairs.targets.lengths + 1 if settings.batch_by == "tokens" else None
    unit_sizes = np.bincount(unit_of, sizes).astype(np.int64)[units]
    batch_of_unit = np.empty_like(units)
    batch_of_unit[units] = (np.cumsum(unit_sizes) - unit_sizes) // settings.batch
    batch_of = batch_of_unit[unit_of]

    # Shuffled within a batch too, so that the order of a file can never break a tie.
    rows = np.argsort(batch_of + random.random(len(pairs)) / 2)
    batches = np.split(rows, np.flatnonzero(np.diff(batch_of[rows])) + 1)
    chosen = random.permutation(len(batches))[: settings.epoch_batches]
    return [longest_first(pairs, batches[index]) for index in chosen]


def plan_evaluation(pairs: Pairs, tokens: int = 2048) -> list[Ints]:
    rows = np.argsort(pairs.sources.lengths[pairs.source_of], kind="stable")
    batch_of = np.cumsum(pairs.targets.lengths[rows] + 1) // tokens
    batches = np.split(rows, np.flatnonzero(np.diff(batch_of)) + 1)
    return [longest_first(pairs, batch) for batch in batches]


def longest_first(pairs: Pairs, rows: Ints) -> Ints:
    return rows[np.argsort(-pairs.targets.lengths[rows], kind="stable")]


@dataclass(frozen=True)
class Batch:
    """B pairs, longest target first. Whatever sets a shape is known on the host: no step waits."""

    sources: Tensor  # [distinct sources, S]
    source_lengths: Ints
    source_of: Tensor  # [B]
    previous: Tensor  # [B, T]: the start marker, then the target
    lengths: Ints  # [B]: the target's, with its end marker
    positions: Tensor  # [N]: the cells of [B * T] that are not padding
    expected: Tensor  # [N]: the token to predict at each
    shortlist: Tensor | None  # words to score the patterns over, the targets' among them


def make_batch(
    pairs: Pairs, rows: Ints, device: torch.device, shortlist: Ints | None = None
) -> Batch:
    def send(values: Ints) -> Tensor:
        tensor = torch.from_numpy(values)
        return (
            tensor.pin_memory().to(device, non_blocking=True) if device.type == "cuda" else tensor
        )

    distinct, source_of = np.unique(pairs.source_of[rows], return_inverse=True)
    lengths = pairs.targets.lengths[rows] + 1
    previous = np.insert(pairs.targets.padded(rows), 0, BOS, axis=1)
    following = np.roll(previous, -1, axis=1)
    following[np.arange(len(rows)), lengths - 1] = EOS
    positions = np.flatnonzero(np.arange(lengths[0]) < lengths[:, None])
    expected = following.ravel()[positions]
    return Batch(
        sources=send(pairs.sources.padded(distinct)),
        source_lengths=pairs.sources.lengths[distinct],
        source_of=send(source_of),
        previous=send(previous),
        lengths=lengths,
        positions=send(positions),
        expected=send(expected),
        shortlist=None if shortlist is None else send(shortlist),
    )
