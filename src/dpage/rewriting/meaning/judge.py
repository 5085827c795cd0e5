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
from dpage.text.words import expanded_words

MAX_TOKENS = 500  # of both texts together; DeBERTa reads at most 512
BATCH_TOKENS = 600
NAME_RATIO = 10  # a word is a name if its rank in lower case is so many times that with a capital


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
        """For each source and rewrite. A pair scores 0 if it is too long, or has a new name."""
        ids = [self.tokens.tokenizer.encode(*pair).ids for pair in pairs]
        scores = np.zeros(len(ids))
        renamed = [self._new_name(*pair) for pair in pairs]
        for batch in engine.batches([len(one) for one in ids], BATCH_TOKENS):
            if rows := [row for row in batch if len(ids[row]) <= MAX_TOKENS and not renamed[row]]:
                scores[rows] = 1 / (1 + np.exp(-self.network([ids[row] for row in rows])))
        return [float(score) for score in scores]

    def _new_name(self, source: str, rewrite: str) -> bool:
        """As in "tell jonas" to "tell jonathan", where no capital shows the rules a name.

        The network often misses these. Its vocabulary lists the commonest words first, so it tells
        which words are nearly always written with a capital.
        """
        for word in {*expanded_words(rewrite)} - {*expanded_words(source)}:
            lower, capital = (
                self.tokens.tokenizer.token_to_id(f"▁{one}") for one in (word, word.capitalize())
            )
            if len(word) > 2 and capital and (not lower or lower > NAME_RATIO * capital):
                return True
        return False
