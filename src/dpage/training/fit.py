"""From a prepared corpus to a stored model."""

import logging
from itertools import groupby, islice
from pathlib import Path
from typing import Any

import torch
from tqdm import tqdm

from dpage.backbones.base import Backbone
from dpage.backbones.lstm.backbone import Lstm, learn_vocabulary
from dpage.config.settings import Training
from dpage.data.arrays import encode_pairs
from dpage.data.prepare import read_split
from dpage.device import default_device, describe
from dpage.errors import DpageError
from dpage.layout import VOCABULARY
from dpage.store import save_model
from dpage.training import processes
from dpage.training.checkpoint import CHECKPOINT
from dpage.training.learner import Learner
from dpage.training.loop import Loop

log = logging.getLogger(__name__)

BAR: dict[str, Any] = {"unit": " pairs", "delay": 2, "leave": False, "disable": None}
EXAMPLES = 200  # sources kept with the model, for `dpage inspect`


def start(settings: Training, data: Path, folder: Path, device: torch.device) -> Backbone:
    """The untrained backbone that the settings ask for: the same one again on a resume."""
    if processes.rank() == 0 and not (folder / CHECKPOINT).exists():
        learn_vocabulary(settings, read_split(data, "train"), folder)
    processes.wait()
    return Lstm.with_vocabulary(settings, (folder / VOCABULARY).read_bytes(), device)


def fit(data: Path, folder: Path, settings: Training) -> None:
    """Train into `folder`, from its checkpoint if it has one. The caller holds its lock."""
    device = default_device()
    backbone = start(settings, data, folder, device)
    train, valid = (
        encode_pairs(
            tqdm(read_split(data, name), "encoding", **BAR), backbone.tokens, settings.max_length
        )
        for name in ("train", "valid")
    )
    too_long = train.too_long + valid.too_long
    if not len(train):
        raise DpageError(f"every training pair is over max_length, {settings.max_length} tokens")
    if too_long:
        log.warning("dropped %d pairs: over max_length, %d tokens", too_long, settings.max_length)
    if not len(valid):
        log.warning("too few sources to hold any out, so validating on training pairs")
        valid = train

    learner = Learner(backbone, train)
    facts = {
        "hardware": f"{processes.size()} × " * (processes.size() > 1) + describe(device),
        "parameters": sum(parameter.numel() for parameter in learner.optimiser.parameters.values()),
        "vocabulary": backbone.words,
        "pairs": len(train),
        "too_long": too_long,
    }
    log.info("training {parameters:,} parameters on {pairs:,} pairs ({hardware})".format(**facts))
    if learner.assigner.by_shape:
        log.info("patterns may differ by length, as `mechanical` is met; null turns that off")
    progress = Loop(learner, valid, folder / CHECKPOINT).run()
    if processes.rank() == 0:
        history = {name: getattr(progress, name) for name in ("seconds", "batch_shares", "epochs")}
        sources = (source for source, _ in read_split(data, "train" if valid is train else "valid"))
        history["examples"] = [source for source, _ in islice(groupby(sources), EXAMPLES)]
        save_model(folder, backbone, train, facts | history)
        (folder / CHECKPOINT).unlink()
    processes.wait()
