"""Ranking a pattern's outputs by how much they are its own, as well as by how likely they are."""

import numpy as np
import torch

from dpage.data.arrays import Ints, Pairs, Ragged
from dpage.models.lstm.batch import make_batch
from dpage.models.lstm.network import Network
from dpage.models.lstm.stepper import Hypotheses

ROWS = 2048  # outputs times patterns, scored at once


def contrasted(
    network: Network,
    sources: Ragged,
    rows: Ints,
    patterns: Ints,
    found: Hypotheses,
    weight: float,
    best: int,
) -> Hypotheses:
    """The `best` of each list, once weight * log p(pattern | source, output) is added to its score.

    List i was written by `patterns[i]` for source `rows[i]`. The posterior is over all the
    model's patterns, so a list is the same whichever others were asked for.
    """
    lists, ranks = np.isfinite(found.scores).nonzero()
    keys = np.column_stack([rows[lists], found.ids[lists, ranks]])
    as_bytes = keys.view(f"V{keys.strides[0]}")[:, 0]  # which np.unique sorts far faster than rows
    _, unique, same_as = np.unique(as_bytes, return_index=True, return_inverse=True)
    source_of, ids = keys[unique, 0], keys[unique, 1:]
    lengths = found.lengths[lists, ranks][unique]
    targets = Ragged.of(ids[np.arange(ids.shape[1]) < lengths[:, None]], lengths)
    table = _log_posteriors(network, Pairs(sources, targets, source_of, source_of))
    scores = found.scores.copy()
    scores[lists, ranks] += weight * table.double().numpy()[same_as, patterns[lists]]
    order = np.arange(len(scores))[:, None], np.argsort(-scores, kind="stable")[:, :best]
    return Hypotheses(found.ids[order], found.attended[order], scores[order])


def _log_posteriors(network: Network, pairs: Pairs) -> torch.Tensor:
    """[pairs, K], with every pattern as likely as any other beforehand."""
    codes, device = network.pattern_codes(), network.bias.device
    table = torch.empty(len(pairs), len(codes))
    order, size = np.argsort(-pairs.targets.lengths, kind="stable"), max(1, ROWS // len(codes))
    for start in range(0, len(order), size):
        rows = order[start : start + size]
        batch = make_batch(pairs, rows, device)
        memory = network.encode(batch.sources, batch.source_lengths).take(batch.source_of)
        losses = network.losses(memory, batch, codes.expand(len(rows), -1, -1))
        table[rows] = (-losses).float().log_softmax(1).cpu()
    return table
