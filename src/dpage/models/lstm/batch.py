"""The tensors of one batch."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from dpage.data.arrays import Ints, Pairs
from dpage.models.device import send
from dpage.models.lstm.vocabulary import BOS, EOS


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
    distinct, source_of = np.unique(pairs.source_of[rows], return_inverse=True)
    lengths = pairs.targets.lengths[rows] + 1
    previous = np.insert(pairs.targets.padded(rows), 0, BOS, axis=1)
    following = np.roll(previous, -1, axis=1)
    following[np.arange(len(rows)), lengths - 1] = EOS
    positions = np.flatnonzero(np.arange(lengths[0]) < lengths[:, None])
    expected = following.ravel()[positions]
    return Batch(
        sources=send(pairs.sources.padded(distinct), device),
        source_lengths=pairs.sources.lengths[distinct],
        source_of=send(source_of, device),
        previous=send(previous, device),
        lengths=lengths,
        positions=send(positions, device),
        expected=send(expected, device),
        shortlist=None if shortlist is None else send(shortlist, device),
    )
