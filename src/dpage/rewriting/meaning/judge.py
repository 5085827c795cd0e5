"""The judge: a cross-encoder that gives the probability that a rewrite is faithful and fluent."""

import json
from collections.abc import Sequence
from pathlib import Path

import ctranslate2
import numpy as np
import safetensors.numpy
from tokenizers import Tokenizer

from dpage.models.layout import CONFIG, WEIGHTS
from dpage.models.pretrained import engine
from dpage.models.pretrained.tokens import PretrainedTokens

MAX_TOKENS = 500  # of both texts together; RoBERTa reads at most 512
BATCH_TOKENS = 1500


class Judge:
    def __init__(self, folder: Path) -> None:
        config = json.loads((folder / CONFIG).read_bytes())
        weights = (folder / WEIGHTS).read_bytes()

        def save_plain(plain: Path) -> None:
            from dpage.rewriting.meaning.network import JudgeNetwork  # only this needs torch

            JudgeNetwork.stored(config, weights).save_plain(plain)

        ready = engine.converted(config["base"], config["revision"], weights, save_plain)
        # Always on the CPU: numpy applies the last layer, and a GPU does little for a small model.
        self.encoder = engine.Engine(ctranslate2.Encoder, ready, "cpu")
        self.tokens = PretrainedTokens(Tokenizer.from_file(str(ready / engine.TOKENIZER)))
        head = safetensors.numpy.load(weights)
        self.weight, self.bias = (head[f"verdict.{n}"].astype(float) for n in ("weight", "bias"))

    def __call__(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """For each source and rewrite. What is too long to be read whole scores 0."""
        ids = [self.tokens.tokenizer.encode(*pair).ids for pair in pairs]
        scores = np.zeros(len(ids))
        for batch in engine.batches([len(one) for one in ids], BATCH_TOKENS):
            if rows := [row for row in batch if len(ids[row]) <= MAX_TOKENS]:
                output = self.encoder.running.forward_batch([ids[row] for row in rows])
                pooled = np.array(output.pooler_output)
                scores[rows] = 1 / (1 + np.exp(-(pooled @ self.weight[0] + self.bias)))
        return [float(score) for score in scores]
