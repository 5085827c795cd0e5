"""Teaching a trained model's patterns to prefer a good rewrite to their own faulty ones.

The loss is the good rewrite's cross-entropy, and a soft hinge for each faulty one that the model
finds nearly as likely, after Zhao et al. (2023), "SLiC-HF". In training, `boldness` weighs the
cross-entropies in the hinge too, so that a copy of the source must lose by more than a slip must.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby, islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from dpage.config.base import checked
from dpage.config.settings import FineTuning
from dpage.data.arrays import Ints, Pairs, encode_pairs
from dpage.data.batches import longest_first
from dpage.errors import DpageError
from dpage.models.device import default_device
from dpage.models.layout import CONFIG, WEIGHTS
from dpage.models.pretrained.backbone import Pretrained
from dpage.models.pretrained.lora import load_learnt_weights, speed_up
from dpage.models.store import read_model, save_model
from dpage.text import edits
from dpage.training.checkpoint import CHECKPOINT
from dpage.training.fit import EXAMPLES
from dpage.training.learner import Learner
from dpage.training.loop import Loop, shares_of

MARGIN = 2.0  # by which the good rewrite's loss should be under a faulty one's
HINGE = 0.5  # the weight of a faulty rewrite's loss, where the good one's is 1


class Preference(NamedTuple):
    source: str
    pattern: int  # from 0
    good: str
    faulty: Sequence[str]


@dataclass(frozen=True, kw_only=True)
class Rankings(Pairs):
    """A pair for every rewrite, good or faulty."""

    patterns: Ints
    good: Ints  # the row of the good rewrite of the same source and pattern, which may be its own


class Ranked(Pretrained):
    def reach(self, progress: float) -> None:
        self.boldness = self.settings.boldness  # the model has already learnt to be faithful

    def encode(self, preferences: Sequence[Preference]) -> Rankings:
        if (last := max(one.pattern for one in preferences) + 1) > self.settings.learnt_patterns:
            raise DpageError(
                f"a correction is for pattern {last}, "
                f"but the model has {self.settings.learnt_patterns}"
            )
        texts: list[tuple[str, str]] = []
        patterns, good = [], []
        for one in preferences:
            rewrites = [one.good, *one.faulty]
            patterns += [one.pattern] * len(rewrites)
            good += [len(texts)] * len(rewrites)
            texts += [(one.source, rewrite) for rewrite in rewrites]
        pairs = encode_pairs(texts, self.tokens, self.settings.max_length, edits.measure)
        if pairs.too_long:
            raise DpageError(f"{pairs.too_long} corrected pairs are over max_length")
        return Rankings(**vars(pairs), patterns=np.array(patterns), good=np.array(good))

    def read(
        self, pairs: Pairs, rows: Ints, shortlist: Ints | None = None
    ) -> Callable[[Tensor], Tensor]:
        """Each rewrite is read under the pattern that it was given for, whichever is asked."""
        assert isinstance(pairs, Rankings)
        needed = longest_first(pairs, np.union1d(rows, pairs.good[rows]))
        device = self.network.patterns.device
        patterns = torch.from_numpy(pairs.patterns[needed, None]).to(device)
        losses = super().read(pairs, needed)(patterns)
        order = needed.argsort()
        own, good = (
            losses[order[needed.searchsorted(wanted, sorter=order)]]
            for wanted in (rows, pairs.good[rows])
        )
        is_good = torch.from_numpy(pairs.good[rows] == rows).to(device)[:, None]
        each = torch.where(is_good, own, HINGE * functional.softplus(MARGIN + good - own))
        return lambda asked: each.expand(asked.shape)


def train_on_preferences(
    start: Path,
    train: Sequence[Preference],
    valid: Sequence[Preference],
    folder: Path,
    **given: Any,
) -> None:
    """From the model in `start` into `folder`, or from the checkpoint that `folder` has.

    A source's preferences must be adjacent. `given` are keys of `FineTuning` that are to change.
    """
    if (folder / CONFIG).exists():  # it was stopped only as it tidied up
        (folder / CHECKPOINT).unlink(missing_ok=True)
        return
    earlier, device = read_model(start), default_device()
    settings = checked(FineTuning, earlier.settings.model_dump() | given, "settings")
    backbone = Ranked(settings, device)
    load_learnt_weights(backbone.network, earlier.files[WEIGHTS])
    if settings.bf16:
        speed_up(backbone.network)
    pairs = backbone.encode(train)
    learner = Learner(backbone, pairs)
    learner.known = pairs.patterns
    progress = Loop(learner, backbone.encode(valid), folder / CHECKPOINT).run()

    assert pairs.measures is not None
    good = np.unique(pairs.good)
    patterns, measures = pairs.patterns[good], pairs.measures[good]
    shares = shares_of(np.bincount(patterns, minlength=learner.decoders).tolist())
    sources = (source for source, _ in groupby(one.source for one in (*valid, *train)))
    # The loop has counted the faulty rewrites as well.
    history = learner.facts() | progress.history() | {"pairs": len(train), "batch_shares": []}
    history["epochs"] = [epoch | {"shares": shares} for epoch in progress.epochs]
    history["examples"] = examples = list(islice(sources, EXAMPLES))
    names = edits.names(measures, patterns, learner.decoders)
    save_model(folder, backbone, pairs, history, names, examples)
    (folder / CHECKPOINT).unlink()
