"""Training the judge on labelled rewrites, in the loop that trains the paraphrasers."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.torch
import torch
from torch import Tensor, nn
from torch.nn import functional

from dpage.config.settings import FineTuning
from dpage.data.arrays import Ints, Pairs, Ragged
from dpage.experiments.english.judge_network import TrainedDeberta
from dpage.experiments.english.mistakes import Example
from dpage.files import write_bytes, write_json
from dpage.models.device import default_device, on_cpu
from dpage.models.layout import CONFIG, WEIGHTS
from dpage.models.pretrained import hub
from dpage.rewriting.meaning.judge import tokens_of
from dpage.training.checkpoint import CHECKPOINT
from dpage.training.learner import Learner
from dpage.training.loop import Loop

RECIPE = {"model": "seq2seq", "optimiser": "adam", "schedule": "linear", "clip": 1.0, "batch": 16}


class Classifier:
    """The judge as a backbone without patterns: it reads both texts, and its target is 0 or 1."""

    def __init__(self, settings: FineTuning) -> None:
        self.settings, self.revision = settings, settings.revision or hub.revision_of(settings.base)
        base = hub.locate(settings.base, self.revision)
        torch.manual_seed(settings.seed)
        self.deberta = TrainedDeberta(base, settings.rank, default_device(), settings.bf16)
        self.network = nn.ParameterList(self.deberta.adapter.values())
        self.tokens = tokens_of(base)
        self.words = self.tokens.tokenizer.get_vocab_size()

    def encode(self, examples: Sequence[Example]) -> Pairs:
        ids = [self.tokens.tokenizer.encode(source, rewrite).ids for source, rewrite, _ in examples]
        read = Ragged.of([index for one in ids for index in one], [len(one) for one in ids])
        labels, rows = [example.sound for example in examples], np.arange(len(examples))
        return Pairs(read, Ragged.of(labels, [1] * len(labels)), rows, rows)

    def read(
        self, pairs: Pairs, rows: Ints, shortlist: Ints | None = None
    ) -> Callable[[Tensor], Tensor]:
        texts = zip(pairs.sources.padded(rows), pairs.sources.lengths[rows], strict=True)
        logits = self.deberta([ids[:length].tolist() for ids, length in texts])[:, None]
        truth = torch.from_numpy(pairs.targets.padded(rows)).to(logits)
        return lambda _: functional.binary_cross_entropy_with_logits(
            logits, truth, reduction="none"
        )

    @torch.no_grad()
    def scores(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """Before any training, they say how surely the first text entails the second."""
        logits: Tensor = self.deberta([self.tokens.tokenizer.encode(*pair).ids for pair in pairs])
        return logits.sigmoid().tolist()

    def stored(self, pairs: Pairs) -> tuple[dict[str, bytes], dict[str, Any]]:
        adapter = on_cpu({name: weight.half() for name, weight in self.deberta.adapter.items()})
        config = {"base": self.settings.base, "revision": self.revision}
        return {WEIGHTS: safetensors.torch.save(adapter)}, config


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
