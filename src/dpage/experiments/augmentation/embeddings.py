"""Sentence embeddings as a classifier's features, in int8 since the trial needs so many."""

import shutil
from pathlib import Path
from typing import Any

import ctranslate2
import numpy as np
from tokenizers import Tokenizer

from dpage.experiments.augmentation.classifiers import Features
from dpage.models.pretrained import engine, hub

MAX_TOKENS = 256
BATCH_TOKENS = 500


def embeddings(name: str) -> Features:
    """The mean of an encoder's last states, of length 1. Each distinct text is read once."""
    revision = hub.revision_of(name)

    def save_plain(folder: Path) -> None:
        shutil.copytree(hub.locate(name, revision), folder)

    ready = engine.converted(name, revision, b"", save_plain)
    encoder = engine.start(ctranslate2.Encoder, ready, "cpu")
    tokenizer = Tokenizer.from_file(str(ready / engine.TOKENIZER))
    tokenizer.no_padding()
    tokenizer.enable_truncation(MAX_TOKENS)
    known: dict[str, Any] = {}

    def encode(texts: list[str]) -> Any:
        new = [text for text in dict.fromkeys(texts) if text not in known]
        ids = [tokenizer.encode(text).ids for text in new]
        for batch in engine.batches([len(one) for one in ids], BATCH_TOKENS):
            output = encoder.forward_batch([ids[row] for row in batch])
            for row, states in zip(batch, np.array(output.last_hidden_state), strict=True):
                total = states[: len(ids[row])].sum(0)
                known[new[row]] = total / np.linalg.norm(total)
        return np.stack([known[text] for text in texts])

    return lambda texts: (encode(texts), encode)
