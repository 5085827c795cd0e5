"""One update of a network, by one process or by several."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.parallel import DistributedDataParallel

from dpage.data.arrays import Ints, Pairs
from dpage.models.base import Backbone, Scheduled
from dpage.models.device import describe, precision, tf32
from dpage.training import processes
from dpage.training.assignment import Assigner
from dpage.training.objective import Objective, explain
from dpage.training.optimiser import Optimiser

MARKERS = 4  # every backbone has its start and end markers among its first so many ids


class Learner:
    def __init__(self, backbone: Backbone, pairs: Pairs) -> None:
        self.backbone, self.pairs = backbone, pairs
        self.settings, self.network = backbone.settings, backbone.network
        self.device = next(self.network.parameters()).device
        self.decoders = self.settings.learnt_patterns
        self.next_step = -1
        self.optimiser = Optimiser(self.network, self.settings)
        self.assigner = Assigner(self.settings, pairs, backbone.words)
        self.known = self.assigner.in_advance(pairs)
        self.objective: nn.Module = Objective(backbone)
        if processes.size() > 1:
            self.objective = DistributedDataParallel(self.objective)

    def facts(self) -> dict[str, Any]:
        """For a model's history."""
        return {
            "hardware": f"{processes.size()} × " * (processes.size() > 1) + describe(self.device),
            "parameters": sum(weight.numel() for weight in self.optimiser.parameters.values()),
            "vocabulary": self.backbone.words,
            "pairs": len(self.pairs),
            "too_long": self.pairs.too_long,
        }

    def backbone_state(self) -> dict[str, Tensor]:
        """The network's buffers and the weights that are not frozen, as the live tensors."""
        return {
            name: tensor.detach()
            for name, tensor in self.network.state_dict(keep_vars=True).items()
            if tensor.requires_grad or not isinstance(tensor, nn.Parameter)
        }

    def state(self) -> dict[str, Tensor]:
        """Everything that an update changes, as the live tensors."""
        parts = {
            "network": self.backbone_state(),
            "optimiser": self.optimiser.state,
            "assigner": self.assigner.state,
        }
        return {f"{part}.{name}": parts[part][name] for part in parts for name in parts[part]}

    @tf32()
    def update(self, rows: Ints, step: int, progress: float, halvings: int = 0) -> Tensor:
        """Learn from one batch. Returns its summed loss, then each pattern's count of pairs."""
        rank, size = processes.rank(), processes.size()
        # cuDNN rebuilds its dropout state on a new seed, so a GPU gets one only after a break.
        if self.device.type != "cuda" or step != self.next_step:
            self._reseed(step, rank)
        self.next_step = step + 1
        mine = slice(rank, None, size)
        idle = rank >= len(rows)  # such a process still owes the others a gradient, of zero

        def assign(losses: Tensor) -> Tensor:
            # The rules look at the whole batch, so the processes pool their losses first.
            pooled = losses.new_zeros(len(rows), self.decoders)
            pooled[mine] = losses
            winners = self.assigner(rows, progress, processes.total(pooled))
            return winners[:1] if idle else winners[mine]

        share = rows[:1] if idle else rows[mine]
        rule = assign if self.known is None else self.known
        self.objective.train()
        if isinstance(self.backbone, Scheduled):
            self.backbone.reach(progress)
        with precision(self.device, self.settings.bf16):
            losses, winners = self.objective(self.pairs, share, rule, self._shortlist(rows))
        loss = losses.sum() * (not idle)
        (loss * (size / len(rows))).backward()
        self.optimiser.step(self.optimiser.rate(progress, halvings))
        won = winners[:, None] == torch.arange(self.decoders, device=self.device)
        return torch.cat([loss.detach()[None], won.sum(0) * (not idle)]).double()

    @tf32()
    def validate(self, pairs: Pairs) -> float:
        """Nats a target token."""
        self._reseed(0, 0)  # Noise and VAE draw the same numbers at each validation
        self.next_step = -1
        losses, _ = explain(self.backbone, pairs, self.assigner.in_advance(pairs))
        return float(losses.sum() / (pairs.targets.lengths + 1).sum())

    def _shortlist(self, rows: Ints) -> Ints | None:
        if not self.settings.shortlist:
            return None
        first = np.arange(min(max(self.settings.shortlist, MARKERS), self.backbone.words))
        return np.union1d(first, self.pairs.targets.padded(rows))

    def _reseed(self, step: int, rank: int) -> None:
        """Seeding each step anew means that a checkpoint needs no generator's state."""
        seed = int(np.random.SeedSequence([self.settings.seed, step, rank]).generate_state(1)[0])
        if self.device.type == "cuda":
            torch.cuda.manual_seed(seed)
        else:
            torch.default_generator.manual_seed(seed)
