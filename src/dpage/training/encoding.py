"""From a prepared corpus to the arrays of token ids that training reads. This needs no torch."""

import logging
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from tqdm import tqdm

from dpage.config.settings import FineTuning, Training
from dpage.data.arrays import Pairs, Tokens, encode_pairs, save_pairs
from dpage.data.prepare import read_split
from dpage.errors import DpageError
from dpage.files import write_bytes
from dpage.models.layout import VOCABULARY
from dpage.models.lstm.subwords import VOCABULARIES
from dpage.models.lstm.vocabulary import Vocabulary
from dpage.text import edits
from dpage.text.words import wording

log = logging.getLogger(__name__)

BAR: dict[str, Any] = {"unit": " pairs", "delay": 2, "leave": False, "disable": None}
PRETRAINED_VALIDATION = 300  # pairs at most, as each costs what a hundred cost an LSTM
PARTS = ("train", "valid")


def learn_vocabulary(settings: Training, data: Path, folder: Path) -> Vocabulary:
    """From the training pairs in `data`. It is also written into `folder`."""
    log.info("learning the vocabulary")
    learnt = VOCABULARIES[settings.tokens].learn(read_split(data, "train"), settings.vocabulary)
    write_bytes(folder / VOCABULARY, learnt.to_bytes())
    return learnt


def encode_corpus(settings: Training | FineTuning, data: Path, tokens: Tokens) -> list[Pairs]:
    """The training and the validation pairs."""
    texts: list[Iterable[tuple[str, str]]] = [read_split(data, name) for name in PARTS]
    pretrained = isinstance(settings, FineTuning)
    if pretrained:
        texts = [_reworded(texts[0]), islice(texts[1], PRETRAINED_VALIDATION)]
    measure = edits.measure if pretrained or settings.assignment == "measured" else None
    train, valid = (
        encode_pairs(tqdm(pairs, "encoding", **BAR), tokens, settings.max_length, measure)
        for pairs in texts
    )
    if not len(train):
        raise DpageError(f"every training pair is over max_length, {settings.max_length} tokens")
    if too_long := train.too_long + valid.too_long:
        log.warning("dropped %d pairs: over max_length, %d tokens", too_long, settings.max_length)
    return [train, valid]


def write_encoded(settings: Training, data: Path, out: Path) -> None:
    """The vocabulary and the arrays, for all the models that have these settings of them."""
    encoded = encode_corpus(settings, data, learn_vocabulary(settings, data, out))
    for name, pairs in zip(PARTS, encoded, strict=True):
        save_pairs(pairs, out / name)


def _reworded(pairs: Iterable[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    """A pretrained model would rather copy, and must not be shown that it may."""
    kept = slight = 0
    for source, target in pairs:
        if wording(source) == wording(target):
            slight += 1
        else:
            kept += 1
            yield source, target
    how = "only case, punctuation, articles, contractions or fillers differ"
    if not kept:
        raise DpageError(f"no training pair is a rewrite: {how}")
    if slight:
        log.warning("dropped %d pairs: %s", slight, how)
