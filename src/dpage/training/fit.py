"""From a prepared corpus to a stored model."""

import logging
from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from pathlib import Path
from typing import Any

import torch
from tqdm import tqdm

from dpage.config.settings import FineTuning, Training
from dpage.data.arrays import Pairs, encode_pairs
from dpage.data.prepare import read_split
from dpage.errors import DpageError
from dpage.models.base import Backbone
from dpage.models.device import default_device
from dpage.models.layout import VOCABULARY, WEIGHTS
from dpage.models.lstm.backbone import Lstm, learn_vocabulary
from dpage.models.store import model_folder, read_model, save_model
from dpage.text import edits
from dpage.text.language import language_of
from dpage.text.words import wording
from dpage.training import processes
from dpage.training.checkpoint import CHECKPOINT
from dpage.training.learner import Learner
from dpage.training.loop import Loop
from dpage.training.objective import explain

log = logging.getLogger(__name__)

BAR: dict[str, Any] = {"unit": " pairs", "delay": 2, "leave": False, "disable": None}
PRETRAINED_VALIDATION = 300  # pairs at most, as each costs what a hundred cost an LSTM
EXAMPLES = 200  # sources that show a corpus's conventions


def start(
    settings: Training | FineTuning, data: Path, folder: Path, device: torch.device
) -> Backbone:
    """The untrained backbone that the settings ask for: the same one again on a resume."""
    if isinstance(settings, FineTuning):
        from dpage.models.pretrained.backbone import Pretrained  # slow to import
        from dpage.models.pretrained.lora import load_learnt_weights, speed_up

        pretrained = Pretrained(settings, device)
        if settings.adapts and not (folder / CHECKPOINT).exists():
            earlier = read_model(model_folder(Path(settings.adapts)))
            load_learnt_weights(pretrained.network, earlier.files[WEIGHTS])
        if settings.bf16:
            speed_up(pretrained.network)
        return pretrained
    if processes.rank() == 0 and not (folder / CHECKPOINT).exists():
        learn_vocabulary(settings, read_split(data, "train"), folder)
    processes.wait()
    return Lstm.with_vocabulary(settings, (folder / VOCABULARY).read_bytes(), device)


def fit(data: Path, folder: Path, settings: Training | FineTuning) -> None:
    """Train into `folder`, from its checkpoint if it has one. The caller holds its lock."""
    device = default_device()
    backbone = start(settings, data, folder, device)
    train, valid, too_long = _encoded(data, backbone)
    learner = Learner(backbone, train)
    facts = learner.facts() | {"too_long": too_long}
    log.info("training {parameters:,} parameters on {pairs:,} pairs ({hardware})".format(**facts))
    if learner.assigner.by_shape:
        log.info("patterns may differ by length, as `mechanical` is met; null turns that off")
    progress = Loop(learner, valid, folder / CHECKPOINT).run()
    if processes.rank() == 0:
        sources = (source for source, _ in read_split(data, "train" if valid is train else "valid"))
        sample = [source for source, _ in islice(groupby(sources), EXAMPLES)]
        history = facts | progress.history()
        language = None
        if isinstance(settings, FineTuning):  # only these have a meaning check to turn off
            language = language_of(text for pair in read_split(data, "train") for text in pair)
        save_model(folder, backbone, train, history, _names(learner, valid), sample, language)
        (folder / CHECKPOINT).unlink()
    processes.wait()


def _encoded(data: Path, backbone: Backbone) -> tuple[Pairs, Pairs, int]:
    """The training and validation pairs, and how many were too long for either."""
    settings = backbone.settings
    texts: list[Iterable[tuple[str, str]]] = [read_split(data, name) for name in ("train", "valid")]
    pretrained = isinstance(settings, FineTuning)
    if pretrained:
        texts = [_reworded(texts[0]), islice(texts[1], PRETRAINED_VALIDATION)]
    measure = edits.measure if pretrained or settings.assignment == "measured" else None
    train, valid = (
        encode_pairs(tqdm(pairs, "encoding", **BAR), backbone.tokens, settings.max_length, measure)
        for pairs in texts
    )
    too_long = train.too_long + valid.too_long
    if not len(train):
        raise DpageError(f"every training pair is over max_length, {settings.max_length} tokens")
    if too_long:
        log.warning("dropped %d pairs: over max_length, %d tokens", too_long, settings.max_length)
    if not len(valid):
        log.warning("too few sources to hold any out, so validating on training pairs")
        valid = train
    return train, valid, too_long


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


def _names(learner: Learner, valid: Pairs) -> list[str] | None:
    """Of the patterns, if the pairs' edits were measured."""
    if (
        learner.pairs.measures is None
        or valid.measures is None
        or learner.settings.model != "dpage"
    ):
        return None
    if learner.known is not None:
        return edits.names(learner.pairs.measures, learner.known, learner.decoders)
    return edits.names(
        valid.measures, explain(learner.backbone, valid)[1].numpy(), learner.decoders
    )
