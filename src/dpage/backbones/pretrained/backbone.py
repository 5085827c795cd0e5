"""A pretrained network as a `Backbone`."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from dpage.backbones.pretrained.lora import learnt_weights
from dpage.backbones.pretrained.network import Network
from dpage.config.settings import FineTuning
from dpage.data.arrays import Ints, Pairs
from dpage.layout import WEIGHTS

FORMAT = 3


class Pretrained:
    def __init__(self, settings: FineTuning, device: torch.device) -> None:
        with torch.random.fork_rng(devices=[]):  # leaves the caller's random numbers alone
            torch.default_generator.manual_seed(settings.seed)
            self.network = Network(settings).to(device)
        self.settings, self.tokens = settings, self.network.tokens
        self.words = len(self.network.base.get_output_embeddings().weight)

    def read(
        self, pairs: Pairs, rows: Ints, shortlist: Ints | None = None
    ) -> Callable[[Tensor], Tensor]:
        network, tokens = self.network, self.tokens

        def send(values: Any) -> Tensor:
            return torch.from_numpy(values).to(network.patterns.device)

        distinct, source_of = np.unique(pairs.source_of[rows], return_inverse=True)
        sources, real = self._marked(
            pairs.sources.padded(distinct), pairs.sources.lengths[distinct], tokens.opening
        )
        targets, written = self._marked(pairs.targets.padded(rows), pairs.targets.lengths[rows], [])
        memory = network.encode(send(sources), send(real))[send(source_of)]
        mask, words, expected = send(real[source_of]), slice(None), targets[written]
        if shortlist is not None:  # with the sources' words, which are the likeliest mistakes
            listed = np.union1d(shortlist, sources)
            words, expected = send(listed), listed.searchsorted(expected)  # type: ignore[assignment]
        cells = send(written)

        def one(patterns: Tensor) -> Tensor:
            features = network.features(memory, mask, patterns, send(targets[:, :-1].copy()))
            logits = network.logits(features[cells], words).float()
            each = functional.cross_entropy(logits, send(expected), reduction="none")
            return each.new_zeros(cells.shape).masked_scatter(cells, each).sum(1)

        return lambda patterns: torch.stack([one(column) for column in patterns.T], 1)

    def _marked(self, texts: Ints, lengths: Ints, opening: list[int]) -> tuple[Ints, Any]:
        """Padded texts with their markers, and which cells are not padding."""
        ends = lengths + len(opening)
        marked = np.pad(texts, [(0, 0), (len(opening), 1)])
        marked[:, : len(opening)] = opening
        marked[np.arange(len(texts)), ends] = self.tokens.end
        return marked, np.arange(marked.shape[1]) <= ends[:, None]

    def stored(self, pairs: Pairs) -> tuple[dict[str, bytes], dict[str, Any]]:
        return {WEIGHTS: learnt_weights(self.network)}, {"format_version": FORMAT}
