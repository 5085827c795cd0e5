"""Ranking a pattern's outputs by how much they are its own, as well as by how likely they are."""

import numpy as np
import torch

from dpage.data.arrays import Ints, Pairs, Ragged
from dpage.models.lstm.batch import make_batch
from dpage.models.lstm.network import Network
from dpage.models.lstm.stepper import Hypothesis

ROWS = 2048  # outputs times patterns, scored at once


def contrasted(
    network: Network,
    sources: Ragged,
    rows: Ints,
    patterns: Ints,
    found: list[list[Hypothesis]],
    weight: float,
) -> list[list[Hypothesis]]:
    """Each list ranked anew, with weight * log p(pattern | source, output) added to its scores.

    List i was written by `patterns[i]` for source `rows[i]`. The posterior is over all the
    model's patterns, so a list is the same whichever others were asked for.
    """
    keys = [[(row, *one.ids) for one in outputs] for row, outputs in zip(rows, found, strict=True)]
    unique = list(dict.fromkeys(key for each in keys for key in each))
    targets = Ragged.of([i for key in unique for i in key[1:]], [len(key) - 1 for key in unique])
    source_of = np.array([key[0] for key in unique])
    table = _log_posteriors(network, Pairs(sources, targets, source_of, source_of))
    posterior = dict(zip(unique, table.tolist(), strict=True))
    ranked = []
    for pattern, outputs, each in zip(patterns, found, keys, strict=True):
        rescored = (
            one._replace(score=one.score + weight * posterior[key][pattern])
            for one, key in zip(outputs, each, strict=True)
        )
        ranked.append(sorted(rescored, key=lambda one: -one.score))
    return ranked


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
