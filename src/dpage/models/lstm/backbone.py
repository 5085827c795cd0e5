"""The LSTM as a `Backbone`: starting one, its losses, and its files."""

from collections.abc import Callable
from typing import Any, Self

import safetensors.torch
import torch
from torch import Tensor

from dpage.config.settings import Training
from dpage.data.arrays import Ints, Pairs
from dpage.models.device import on_cpu
from dpage.models.layout import VOCABULARY, WEIGHTS
from dpage.models.lstm.batch import Batch, make_batch
from dpage.models.lstm.network import Memory, Network
from dpage.models.lstm.subwords import VOCABULARIES
from dpage.models.lstm.vocabulary import Vocabulary

FORMAT = 2  # format 1 lacks some settings, and their defaults are what it meant


class Lstm:
    def __init__(self, settings: Training, tokens: Vocabulary, device: torch.device) -> None:
        self.settings, self.tokens, self.words = settings, tokens, len(tokens)
        with torch.random.fork_rng(devices=[]):  # leaves the caller's random numbers alone
            torch.default_generator.manual_seed(settings.seed)
            self.network = Network(settings, self.words).to(device)

    @classmethod
    def with_vocabulary(cls, settings: Training, stored: bytes, device: torch.device) -> Self:
        return cls(settings, VOCABULARIES[settings.tokens].from_bytes(stored), device)

    def read(
        self, pairs: Pairs, rows: Ints, shortlist: Ints | None = None
    ) -> Callable[[Tensor], Tensor]:
        network, model = self.network, self.settings.model
        batch = make_batch(pairs, rows, network.bias.device, shortlist)
        memory = network.encode(batch.sources, batch.source_lengths).take(batch.source_of)

        def losses(patterns: Tensor) -> Tensor:
            if model == "vae":
                codes, divergence = self._posterior(memory, batch)
                return network.losses(memory, batch, codes[:, None]) + divergence[:, None]
            if model != "dpage":
                codes = torch.randn(len(patterns), 1, network.code_size, device=patterns.device)
                return network.losses(memory, batch, codes)
            codes = network.pattern_codes().index_select(0, patterns.flatten())
            words = None if torch.is_grad_enabled() else batch.shortlist  # the winner trains on all
            return network.losses(memory, batch, codes.unflatten(0, patterns.shape), words)

        return losses

    def _posterior(self, memory: Memory, batch: Batch) -> tuple[Tensor, Tensor]:
        """A draw of z given the pair, and the KL divergence of its distribution from N(0, 1)."""
        target = self.network.encode(batch.previous, batch.lengths)
        both = torch.cat([memory.hidden[:, -1], target.hidden[:, -1]], -1)
        mean, log_variance = self.network.posterior(both).float().chunk(2, -1)
        divergence = (mean.square() + log_variance.exp() - log_variance - 1).sum(1) / 2
        return mean + torch.randn_like(mean) * (log_variance / 2).exp(), divergence

    def stored(self, pairs: Pairs) -> tuple[dict[str, bytes], dict[str, Any]]:
        files = {
            WEIGHTS: safetensors.torch.save(on_cpu(self.network.state_dict())),
            VOCABULARY: self.tokens.to_bytes(),
        }
        return files, {"format_version": FORMAT, "longest_target": int(pairs.targets.lengths.max())}
