"""From a prepared corpus to a stored model."""

import logging
from itertools import groupby, islice
from pathlib import Path

import torch

from dpage.config.settings import FineTuning, Training
from dpage.data.arrays import Pairs, map_pairs
from dpage.data.prepare import read_split
from dpage.models.base import Backbone
from dpage.models.device import default_device
from dpage.models.layout import VOCABULARY, WEIGHTS
from dpage.models.lstm.backbone import Lstm
from dpage.models.store import model_folder, read_model, save_model
from dpage.text import edits
from dpage.text.language import language_of
from dpage.training import processes
from dpage.training.checkpoint import CHECKPOINT
from dpage.training.encoding import PARTS, encode_corpus, learn_vocabulary
from dpage.training.learner import Learner
from dpage.training.loop import Loop, OnEpoch
from dpage.training.objective import explain

log = logging.getLogger(__name__)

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
        learn_vocabulary(settings, data, folder)
    processes.wait()
    return Lstm.with_vocabulary(settings, (folder / VOCABULARY).read_bytes(), device)


def fit(
    data: Path,
    folder: Path,
    settings: Training | FineTuning,
    encoded: Path | None = None,
    on_epoch: OnEpoch | None = None,
) -> None:
    """Train into `folder`, from its checkpoint if it has one. The caller holds its lock.

    `encoded` is a folder in which `write_encoded` has already done its part of the work.
    """
    backbone: Backbone
    if encoded and isinstance(settings, Training):
        vocabulary = (encoded / VOCABULARY).read_bytes()
        backbone = Lstm.with_vocabulary(settings, vocabulary, default_device())
        train, valid = (map_pairs(encoded / name) for name in PARTS)
    else:
        backbone = start(settings, data, folder, default_device())
        train, valid = encode_corpus(settings, data, backbone.tokens)
    learner = Learner(backbone, train)
    facts = learner.facts() | {"too_long": train.too_long + valid.too_long}
    if not len(valid):
        log.warning("too few sources to hold any out, so validating on training pairs")
        valid = train
    log.info("training {parameters:,} parameters on {pairs:,} pairs ({hardware})".format(**facts))
    if learner.assigner.by_shape:
        log.info("patterns may differ by length, as `mechanical` is met; null turns that off")
    progress = Loop(learner, valid, folder / CHECKPOINT).run(on_epoch)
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
