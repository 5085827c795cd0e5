"""The two ways to get a paraphraser."""

import logging
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from dpage.config.corpus import PairFile
from dpage.config.settings import FineTuning
from dpage.models.store import READY, generator, model_folder, read_model
from dpage.rewriting.meaning.check import MeaningCheck
from dpage.rewriting.paraphraser import Paraphraser

log = logging.getLogger(__name__)


def load(model: str | PathLike[str], device: str | None = None) -> Paraphraser:
    """Open `english`, a model's folder, or `owner/model` from the Hugging Face hub.

    All that it needs is fetched now, so afterwards it works offline. It runs on `device`; without
    one, an LSTM takes any GPU and a pretrained model the CPU.
    """
    paraphraser = load_without_judge(Path(model), device)
    if paraphraser.check:
        _ = paraphraser.check.judge
    return paraphraser


def load_without_judge(model: Path, device: str | None = None) -> Paraphraser:
    """As `load`, but the meaning check's model is fetched only if and when it is used."""
    stored = read_model(model_folder(model))
    network = generator(stored, device)
    check = MeaningCheck() if isinstance(stored.settings, FineTuning) else None
    if check and stored.language not in (None, "en"):
        log.warning(
            "the meaning check is off: it knows only English, and the language of %s is %r",
            *(model, stored.language),
        )
        check = None
    return Paraphraser(network, stored.conventions, check, stored.names, stored.folder == READY)


def train(
    pairs: str | PathLike[str] | PairFile,
    out: str | PathLike[str],
    *,
    overwrite: bool = False,
    **settings: Any,
) -> Paraphraser:
    """Train D-PAGE+ on a file of pairs into the folder `out`, or resume doing so.

    `pairs` is a path, or a `PairFile` that also names columns, an encoding or a file of targets.
    `settings` are keys of docs/settings.md, such as `patterns=6` or `base="facebook/bart-base"`;
    the rest are chosen to suit the corpus and the device. A different model already in `out` is
    replaced only with `overwrite`.
    """
    from dpage.training.from_file import train_on_file  # `load` should not wait for scipy

    file = pairs if isinstance(pairs, PairFile) else PairFile(path=fspath(pairs))
    train_on_file(file, Path(out), settings, overwrite)
    return load_without_judge(Path(out))
