"""One update of a network, by one process or by several."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.parallel import DistributedDataParallel

from dpage.backbones.lstm.network import Network
from dpage.backbones.lstm.objective import Objective
from dpage.backbones.lstm.vocabulary import SPECIALS
from dpage.config.settings import Training
from dpage.data.arrays import Ints, Pairs
from dpage.data.batches import make_batch, plan_evaluation
from dpage.device import precision
from dpage.patterns.assignment import Assigner
from dpage.training import processes
from dpage.training.optimiser import Optimiser


class Learner:
    def __init__(self, settings: Training, pairs: Pairs, words: int, device: torch.device) -> None:
        torch.manual_seed(settings.seed)
        self.settings, self.pairs, self.device = settings, pairs, device
        self.decoders = settings.patterns if settings.model == "dpage" else 1
        self.next_step = -1
        self.network = Network(settings, words).to(device)
        self.optimiser = Optimiser(self.network, settings)
        self.assigner = Assigner(settings, pairs, words)
        self.objective: nn.Module = Objective(self.network)
        if processes.size() > 1:
            self.objective = DistributedDataParallel(self.objective)

    def state(self) -> dict[str, Tensor]:
        """Everything that an update changes, as the live tensors."""
        parts = {
            "network": self.network.state_dict(),
            "optimiser": self.optimiser.state,
            "assigner": self.assigner.state,
        }
        return {f"{part}.{name}": parts[part][name] for part in parts for name in parts[part]}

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
        batch = make_batch(self.pairs, share, self.device, self._shortlist(rows))
        self.objective.train()
        with precision(self.device, self.settings.bf16):
            losses, winners = self.objective(batch, assign)
        loss = losses.sum() * (not idle)
        (loss * (size / len(rows))).backward()
        self.optimiser.step(self.optimiser.rate(progress, halvings))
        won = winners[:, None] == torch.arange(self.decoders, device=self.device)
        return torch.cat([loss.detach()[None], won.sum(0) * (not idle)]).double()

    def validate(self, pairs: Pairs) -> float:
        """Nats a target token."""
        self._reseed(0, 0)  # Noise and VAE draw the same numbers at each validation
        self.next_step = -1
        losses, _ = explain(self.network, pairs)
        return float(losses.sum() / (pairs.targets.lengths + 1).sum())

    def _shortlist(self, rows: Ints) -> Ints | None:
        if not self.settings.shortlist:
            return None
        first = np.arange(min(max(self.settings.shortlist, SPECIALS), len(self.network.bias)))
        return np.union1d(first, self.pairs.targets.padded(rows))

    def _reseed(self, step: int, rank: int) -> None:
        """Seeding each step anew means that a checkpoint needs no generator's state."""
        seed = int(np.random.SeedSequence([self.settings.seed, step, rank]).generate_state(1)[0])
        if self.device.type == "cuda":
            torch.cuda.manual_seed(seed)
        else:
            torch.default_generator.manual_seed(seed)


@torch.no_grad()
def explain(network: Network, pairs: Pairs) -> tuple[Tensor, Tensor]:
    """Each pair's loss under the pattern that explains it best, and that pattern."""
    objective = Objective(network).eval()
    batches = plan_evaluation(pairs)
    results = [objective(make_batch(pairs, rows, network.bias.device)) for rows in batches]
    order = torch.from_numpy(np.concatenate(batches).argsort())
    losses, winners = (torch.cat(part).cpu()[order] for part in zip(*results, strict=True))
    return losses.double(), winners
