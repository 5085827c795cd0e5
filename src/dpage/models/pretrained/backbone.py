"""A pretrained network as a `Backbone`."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from dpage.config.settings import FineTuning
from dpage.data.arrays import Ints, Pairs, Ragged
from dpage.models.layout import WEIGHTS
from dpage.models.pretrained.lora import learnt_weights
from dpage.models.pretrained.network import Network

FORMAT = 3
BOLD_FROM = 0.6  # the share of steps after which `boldness` applies; faithfulness is learnt first


class Pretrained:
    def __init__(self, settings: FineTuning, device: torch.device) -> None:
        with torch.random.fork_rng(devices=[]):  # leaves the caller's random numbers alone
            torch.default_generator.manual_seed(settings.seed)
            self.network = Network(settings).to(device)
        self.settings, self.tokens = settings, self.network.tokens
        self.words = len(self.network.base.get_output_embeddings().weight)
        self.boldness = 1.0

    def reach(self, progress: float) -> None:
        self.boldness = self.settings.boldness if progress >= BOLD_FROM else 1.0

    def read(
        self, pairs: Pairs, rows: Ints, shortlist: Ints | None = None
    ) -> Callable[[Tensor], Tensor]:
        network, lengths = self.network, pairs.targets.lengths[rows]
        distinct, source_of = np.unique(pairs.source_of[rows], return_inverse=True)
        sources, real = self._with_markers(pairs.sources, distinct, self.tokens.opening)
        targets, written = self._with_markers(pairs.targets, rows, [])
        memory = network.encode(sources, real)
        own = torch.from_numpy(source_of).to(memory.device)

        def losses(patterns: Tensor) -> Tensor:
            parts = []
            for part in _length_buckets(lengths):
                steps = lengths[part].max()
                features = network.features(
                    memory[own[part]], real[own[part]], patterns[part], targets[part, :steps]
                )
                parts.append(features[written[part, : steps + 1]])
            each = self._cross_entropy(torch.cat(parts), targets[written], shortlist)
            if self.boldness != 1 and torch.is_grad_enabled():
                new = _novel_tokens(sources[own], targets, len(self.tokens.opening))[written]
                each = torch.where(new, self.boldness * each, each)
            return each.new_zeros(written.shape).masked_scatter(written, each).sum(1)

        return lambda patterns: torch.stack([losses(column) for column in patterns.T], 1)

    def _cross_entropy(self, features: Tensor, expected: Tensor, shortlist: Ints | None) -> Tensor:
        words: Tensor | slice = slice(None)
        # The shortlist serves only to compare patterns. It holds a rare word only when that word is
        # in the target, so a model that was trained on it would write rare words everywhere.
        if shortlist is not None and not torch.is_grad_enabled():
            words = torch.from_numpy(shortlist).to(expected)
            expected = torch.searchsorted(words, expected)
        logits = self.network.logits(features, words).float()
        return functional.cross_entropy(logits, expected, reduction="none")

    def _with_markers(self, texts: Ragged, rows: Ints, opening: list[int]) -> tuple[Tensor, Tensor]:
        """Padded texts with their start and end markers, and which cells are not padding."""
        ends = texts.lengths[rows] + len(opening)
        marked = np.pad(texts.padded(rows), [(0, 0), (len(opening), 1)])
        marked[:, : len(opening)] = opening
        marked[np.arange(len(rows)), ends] = self.tokens.end
        real, device = np.arange(marked.shape[1]) <= ends[:, None], self.network.patterns.device
        return torch.from_numpy(marked).to(device), torch.from_numpy(real).to(device)

    def stored(self, pairs: Pairs) -> tuple[dict[str, bytes], dict[str, Any]]:
        return {WEIGHTS: learnt_weights(self.network)}, {"format_version": FORMAT}


def _novel_tokens(sources: Tensor, targets: Tensor, first: int) -> Tensor:
    """Which target tokens the source lacks. A first token counts if it is not the source's.

    A token that skips ahead in the source does not count, or omissions would be rewarded.
    """
    new = (targets[:, :, None] != sources[:, None]).all(2)
    new[:, 0] = targets[:, 0] != sources[:, first]
    return new


def _length_buckets(lengths: Ints) -> list[slice]:
    """Cut targets, given longest first, into the two groups that need the least padding."""
    rows = np.arange(len(lengths))
    cut = int(((lengths[0] - lengths) * (len(lengths) - rows)).argmax())
    return [slice(0, cut), slice(cut, None)] if cut else [slice(None)]
