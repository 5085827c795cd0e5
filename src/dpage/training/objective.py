"""What training minimises: equation 14, for any backbone."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor, nn

from dpage.data.arrays import Ints, Pairs
from dpage.data.batches import padded_parts, plan_evaluation
from dpage.models.base import Backbone
from dpage.models.device import send

Assign = Callable[[Tensor], Tensor]  # from each pair's K losses [B, K] to its pattern [B]


def cheapest(losses: Tensor) -> Tensor:
    return losses.argmin(1)


class Objective(nn.Module):
    """A module, so that DistributedDataParallel can wrap it."""

    def __init__(self, backbone: Backbone) -> None:
        super().__init__()
        self.settings, self.network, self.read = backbone.settings, backbone.network, backbone.read

    def forward(
        self,
        pairs: Pairs,
        rows: Ints,
        assign: Assign | Ints = cheapest,
        shortlist: Ints | None = None,
    ) -> tuple[Tensor, Tensor]:
        """Each pair's loss [B], and the pattern that it trains [B], unless `assign` says so."""
        losses_under = self._read_in_parts(pairs, rows, shortlist)
        device = next(self.network.parameters()).device
        every = torch.arange(self.settings.learnt_patterns, device=device).expand(len(rows), -1)
        if self.settings.model != "dpage":
            return losses_under(every)[:, 0], every[:, 0]
        if not callable(assign):
            winners = send(assign[rows], device)
            return losses_under(winners[:, None])[:, 0], winners
        # Only the winner of a minimum has a gradient, so the K losses need none.
        with torch.no_grad():
            self.network.train(self.training and self.settings.assignment_dropout)
            losses = losses_under(every)
            self.network.train(self.training)
        winners = assign(losses)
        if not torch.is_grad_enabled():
            return losses.gather(1, winners[:, None])[:, 0], winners
        return losses_under(winners[:, None])[:, 0], winners

    def _read_in_parts(
        self, pairs: Pairs, rows: Ints, shortlist: Ints | None
    ) -> Callable[[Tensor], Tensor]:
        """The losses that `read` gives, with no short texts padded to a very long one's length."""
        parts = padded_parts(pairs, rows)
        if len(parts) == 1:
            return self.read(pairs, rows, shortlist)
        device = next(self.network.parameters()).device
        read = [(send(part, device), self.read(pairs, rows[part], shortlist)) for part in parts]
        back = send(np.concatenate(parts).argsort(), device)
        return lambda patterns: torch.cat([under(patterns[part]) for part, under in read])[back]


@torch.no_grad()
def explain(backbone: Backbone, pairs: Pairs, known: Ints | None = None) -> tuple[Tensor, Tensor]:
    """Each pair's loss under the pattern that explains it best, or is `known`, and that pattern."""
    objective = Objective(backbone).eval()
    batches = plan_evaluation(pairs)
    results = [objective(pairs, rows, cheapest if known is None else known) for rows in batches]
    order = torch.from_numpy(np.concatenate(batches).argsort())
    losses, winners = (torch.cat(part).cpu()[order] for part in zip(*results, strict=True))
    return losses.double(), winners
