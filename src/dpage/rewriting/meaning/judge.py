"""The judge: a cross-encoder that gives the probability that a rewrite is faithful and fluent."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np
import safetensors.numpy
from tokenizers import Tokenizer

from dpage.errors import DpageError
from dpage.models.layout import CONFIG, WEIGHTS
from dpage.models.pretrained import engine, hub
from dpage.models.pretrained.tokens import PretrainedTokens
from dpage.rewriting.meaning.deberta import Deberta

MAX_TOKENS = 500  # of both texts together; DeBERTa reads at most 512
BATCH_TOKENS = 600


def tokens_of(base: Path) -> PretrainedTokens:
    try:
        return PretrainedTokens(Tokenizer.from_file(str(path := base / engine.TOKENIZER)))
    except Exception as error:  # tokenizers raises nothing more particular
        raise DpageError(f"{path}: cannot be loaded: {error}") from None


class Judge:
    def __init__(self, folder: Path) -> None:
        self.folder, config = folder.absolute(), json.loads((folder / CONFIG).read_bytes())
        base = hub.locate(config["base"], config["revision"])
        stored = safetensors.numpy.load((folder / WEIGHTS).read_bytes())
        self.network = Deberta(base, {name: stored[name].astype(np.float32) for name in stored})
        self.tokens = tokens_of(base)

    def __reduce__(self) -> tuple[type[Self], tuple[Path]]:
        return type(self), (self.folder,)  # the network holds an open file

    def __call__(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """For each source and rewrite. What is too long to be read whole scores 0."""
        ids = [self.tokens.tokenizer.encode(*pair).ids for pair in pairs]
        scores = np.zeros(len(ids))
        for batch in engine.batches([len(one) for one in ids], BATCH_TOKENS):
            if rows := [row for row in batch if len(ids[row]) <= MAX_TOKENS]:
                scores[rows] = 1 / (1 + np.exp(-self.network([ids[row] for row in rows])))
        return [float(score) for score in scores]
