"""What every build is timed on: a model of the paper's size, and random pairs of its lengths."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from statistics import median
from typing import Any, Self

import numpy as np
import torch

from dpage.config.settings import Training
from dpage.data.arrays import Ints, Pairs, Ragged
from dpage.data.batches import plan_epoch
from dpage.models.lstm.backbone import Lstm
from dpage.models.lstm.vocabulary import SPECIALS, Words

SOURCE_TOKENS, TARGET_TOKENS = 7, 8  # means; a target's includes its end marker

# What the training race holds on a GPU: six models with Adam's state and the peak's matrices, and
# then for each pair the literal build's eight passes, which took 28 MiB on a CPU.
FIXED_BYTES, BYTES_A_PAIR = 4 << 30, 30 << 20
USABLE = 0.85  # of the free memory; the rest is for the allocator's gaps and for long batches
GPU_BATCHES = (16, 32, 64, 128, 256, 512, 1024, 2048)


@dataclass(frozen=True)
class Workload:
    device: torch.device
    words: int
    hidden: int
    batch: int  # pairs
    rounds: int  # timed calls of each build, after one to warm up

    @classmethod
    def on(cls, device: torch.device, small: bool) -> Self:
        if small:
            return cls(device, words=500, hidden=32, batch=32, rounds=1)
        batch, rounds = (gpu_batch(device), 20) if device.type == "cuda" else (128, 3)
        return cls(device, words=50_000, hidden=512, batch=batch, rounds=rounds)

    def settings(self, **changes: Any) -> Training:
        """The `fast` recipe."""
        sizes = {"embedding": self.hidden, "hidden": self.hidden, "batch": self.batch}
        recipe = {"tied": True, "init": None, "dropout": 0.1, "bf16": True, "patterns": 8}
        return Training(**sizes | recipe | {"optimiser": "adam", "learning_rate": 1e-3} | changes)

    def backbone(self, settings: Training) -> Lstm:
        words = Words([f"w{index}" for index in range(SPECIALS, self.words)])
        return Lstm(settings, words, self.device)

    def pairs(self, count: int | None = None) -> Pairs:
        """Zipfian words, and Poisson lengths."""
        count = count or 50 * self.batch
        random = np.random.default_rng(0)
        bounds = np.cumsum(1 / np.arange(1, self.words - SPECIALS + 1))

        def side(mean: int) -> Ragged:
            lengths = 2 + random.poisson(mean - 2, count)
            draws = random.random(lengths.sum()) * bounds[-1]
            return Ragged.of(SPECIALS + bounds.searchsorted(draws), lengths)

        rows = np.arange(count)
        return Pairs(side(SOURCE_TOKENS), side(TARGET_TOKENS - 1), rows, rows)

    def batches(self, pairs: Pairs) -> list[Ints]:
        """One for each call: the warm-up's, then the rounds'."""
        return plan_epoch(pairs, self.settings(), 0)[: 1 + self.rounds]

    def race(self, builds: Mapping[str, Callable[[int], object]]) -> dict[str, list[float]]:
        """Each build's seconds in each round. They take turns, so that noise falls on all alike."""
        seconds: dict[str, list[float]] = {name: [] for name in builds}
        for call in range(1 + self.rounds):
            for name, build in builds.items():
                start = time.perf_counter()
                build(call)
                if self.device.type == "cuda":
                    torch.cuda.synchronize()
                seconds[name] += [time.perf_counter() - start] * (call > 0)
        return seconds


def gpu_batch(device: torch.device) -> int:
    """The most pairs that fit in the card's free memory."""
    room = USABLE * torch.cuda.mem_get_info(device)[0] - FIXED_BYTES
    return max((n for n in GPU_BATCHES if n * BYTES_A_PAIR <= room), default=GPU_BATCHES[0])


def ratio(above: list[float], below: list[float]) -> float:
    """The median over the rounds."""
    return median(a / b for a, b in zip(above, below, strict=True))
