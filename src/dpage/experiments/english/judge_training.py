"""Training the judge on labelled rewrites, in the loop that trains the paraphrasers."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from dpage.config.settings import FineTuning
from dpage.data.arrays import Ints, Pairs, Ragged
from dpage.experiments.english.mistakes import Example
from dpage.files import write_bytes, write_json
from dpage.models.device import default_device
from dpage.models.layout import CONFIG, WEIGHTS
from dpage.models.pretrained import hub
from dpage.models.pretrained.lora import learnt_weights, speed_up
from dpage.models.pretrained.tokens import PretrainedTokens
from dpage.rewriting.meaning.network import JudgeNetwork
from dpage.training.checkpoint import CHECKPOINT
from dpage.training.learner import Learner
from dpage.training.loop import Loop

RECIPE = {"model": "seq2seq", "optimiser": "adam", "schedule": "linear", "clip": 1.0, "batch": 16}


class Classifier:
    """The judge as a backbone without patterns: it reads both texts, and its target is 0 or 1."""

    def __init__(self, settings: FineTuning) -> None:
        self.settings, self.revision = settings, settings.revision or hub.revision_of(settings.base)
        torch.manual_seed(settings.seed)
        self.network = JudgeNetwork(settings.base, self.revision, settings.rank)
        self.network.to(default_device())
        if settings.bf16:
            speed_up(self.network)
        self.tokens = PretrainedTokens(self.network.tokenizer.backend_tokenizer)
        self.words = len(self.network.tokenizer)

    def encode(self, examples: Sequence[Example]) -> Pairs:
        ids = [self.tokens.tokenizer.encode(source, rewrite).ids for source, rewrite, _ in examples]
        read = Ragged.of([index for one in ids for index in one], [len(one) for one in ids])
        labels, rows = [example.sound for example in examples], np.arange(len(examples))
        return Pairs(read, Ragged.of(labels, [1] * len(labels)), rows, rows)

    def read(
        self, pairs: Pairs, rows: Ints, shortlist: Ints | None = None
    ) -> Callable[[Tensor], Tensor]:
        ids, labels = pairs.sources.padded(rows), pairs.targets.padded(rows)
        real = np.arange(ids.shape[1]) < pairs.sources.lengths[rows, None]
        device = self.network.verdict.weight.device
        inputs = (torch.from_numpy(part).to(device) for part in (ids, real))
        logits = self.network(*inputs)[:, None]
        truth = torch.from_numpy(labels).to(logits)
        return lambda _: functional.binary_cross_entropy_with_logits(
            logits, truth, reduction="none"
        )

    def stored(self, pairs: Pairs) -> tuple[dict[str, bytes], dict[str, Any]]:
        config = {"base": self.settings.base, "revision": self.revision, "rank": self.settings.rank}
        return {WEIGHTS: learnt_weights(self.network)}, config


def train_judge(
    train: Sequence[Example], valid: Sequence[Example], folder: Path, **settings: Any
) -> None:
    """Into `folder`, from its checkpoint if it has one. `settings` are keys of `FineTuning`."""
    classifier = Classifier(FineTuning(**RECIPE | settings))
    learner = Learner(classifier, classifier.encode(train))
    Loop(learner, classifier.encode(valid), folder / CHECKPOINT).run()
    files, config = classifier.stored(learner.pairs)
    write_bytes(folder / WEIGHTS, files[WEIGHTS])
    write_json(folder / CONFIG, config)
    (folder / CHECKPOINT).unlink()
