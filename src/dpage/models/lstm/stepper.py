"""The decoder as every search sees it: next-token scores, with what may not come next ruled out."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor

from dpage.data.arrays import Floats, Ints
from dpage.models.lstm.network import Memory, Network, Step
from dpage.models.lstm.vocabulary import BOS, EOS, PAD, UNK


class Hypotheses(NamedTuple):
    """Up to N outputs of each of U searches."""

    ids: Ints  # [U, N, T]: an output is what comes before the first end marker
    attended: Ints  # [U, N, T]: the source position with the most attention at each step
    scores: Floats  # [U, N]: log-probabilities, and -inf where there is no output

    @classmethod
    def of(cls, trails: Tensor, scores: Tensor) -> Self:
        """From [U, N, 2, T], which has the ids and then the positions."""
        ids, attended = trails.cpu().numpy().transpose(2, 0, 1, 3)
        return cls(ids, attended, scores.cpu().numpy().astype(np.float64))


@dataclass(frozen=True)
class Stepper:
    """U searches, each for one source under one code, with R rows each."""

    network: Network
    memory: Memory
    codes: Tensor  # [U, 1, P]
    limits: Tensor  # [U]: the most tokens in an output
    slots: range

    def take(self, units: Tensor) -> Self:
        return replace(
            self, memory=self.memory.take(units), codes=self.codes[units], limits=self.limits[units]
        )

    def start(self, rows: int) -> tuple[Step, Tensor]:
        step = self.network.start(self.memory, self.codes.expand(-1, rows, -1))
        return step, self.limits.new_full((len(self.limits), rows), BOS)

    def advance(self, last: Step, previous: Tensor, written: int) -> tuple[Step, Tensor]:
        """Log-probabilities [U, R, words] of what follows `written` tokens."""
        step = self.network.step(self.memory, last, previous, self.codes)
        scores = self.network.next_words(self.memory, step, self.codes)
        scores[..., PAD] = scores[..., BOS] = -torch.inf
        if written == 0:
            scores[..., EOS] = -torch.inf
        if self.slots:
            scores[..., UNK] = -torch.inf  # subwords can spell anything
            slots = torch.arange(self.slots.start, self.slots.stop, device=scores.device)
            absent = (self.memory.tokens[:, :, None] != slots).all(1)
            scores[..., self.slots.start : self.slots.stop].masked_fill_(
                absent[:, None], -torch.inf
            )
        full = self.limits <= written
        if full.any():
            scores[full, :, :EOS] = scores[full, :, EOS + 1 :] = -torch.inf
        return step, scores


def follow(step: Step, units: Tensor, parents: Tensor) -> Step:
    """The decoder's state in the rows `parents` [U, R] of the searches `units` [U]."""
    rows = (units[:, None] * step.features.shape[1] + parents).flatten()
    hidden, cell = (part.index_select(1, rows) for part in step.state)
    features, attention = (
        part.flatten(0, 1).index_select(0, rows).view(*parents.shape, part.shape[-1])
        for part in (step.features, step.attention)
    )
    return Step((hidden, cell), features, attention)
