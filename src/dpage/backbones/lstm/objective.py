"""What each model minimises."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from dpage.backbones.lstm.network import Memory, Network
from dpage.data.batches import Batch

Assign = Callable[[Tensor], Tensor]  # from each pair's K losses [B, K] to its pattern [B]


def cheapest(losses: Tensor) -> Tensor:
    return losses.argmin(1)


class Objective(nn.Module):
    """A module, so that DistributedDataParallel can wrap it."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, batch: Batch, assign: Assign = cheapest) -> tuple[Tensor, Tensor]:
        """Each pair's loss [B], and the pattern that it trains [B]."""
        network = self.network
        memory = network.encode(batch.sources, batch.source_lengths).take(batch.source_of)
        winners = torch.zeros_like(batch.source_of)
        penalty: Tensor | float = 0.0
        if network.settings.model == "dpage":
            # Equation 14. Only the winner of a minimum has a gradient, so the K losses need none.
            losses = self._pattern_losses(memory, batch)
            winners = assign(losses)
            if not torch.is_grad_enabled():
                return losses.gather(1, winners[:, None])[:, 0], winners
            codes = network.pattern_codes().index_select(0, winners)
        elif network.settings.model == "vae":
            codes, penalty = self._posterior(memory, batch)
        else:
            codes = torch.randn(len(winners), network.code_size, device=winners.device)
        return network.losses(memory, batch, codes[:, None])[:, 0] + penalty, winners

    @torch.no_grad()
    def _pattern_losses(self, memory: Memory, batch: Batch) -> Tensor:
        network = self.network
        codes = network.pattern_codes().expand(len(batch.lengths), -1, -1)
        network.train(self.training and network.settings.assignment_dropout)
        losses = network.losses(memory, batch, codes, batch.shortlist)
        network.train(self.training)
        return losses

    def _posterior(self, memory: Memory, batch: Batch) -> tuple[Tensor, Tensor]:
        """A draw of z given the pair, and the KL divergence of its distribution from N(0, 1)."""
        target = self.network.encode(batch.previous, batch.lengths)
        both = torch.cat([memory.hidden[:, -1], target.hidden[:, -1]], -1)
        mean, log_variance = self.network.posterior(both).float().chunk(2, -1)
        divergence = (mean.square() + log_variance.exp() - log_variance - 1).sum(1) / 2
        return mean + torch.randn_like(mean) * (log_variance / 2).exp(), divergence
