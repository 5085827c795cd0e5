"""Train, study and use a diverse paraphraser.

    model = dpage.train("pairs.tsv", "model")       # or dpage.load("model")
    model.paraphrase(["how old is the moon?"])      # K strings for each text

The metrics are in `dpage.metrics`.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from dpage.errors import DpageError

if TYPE_CHECKING:
    from dpage import metrics
    from dpage.api import load, train
    from dpage.augmenting.frames import augment
    from dpage.config.corpus import PairFile
    from dpage.rewriting.paraphraser import Paraphraser, Rewrites

__all__ = [
    "DpageError",
    "PairFile",
    "Paraphraser",
    "Rewrites",
    "augment",
    "load",
    "metrics",
    "train",
]

# Imported when first used, so that what needs no torch does not wait for it.
_HOMES = {
    "augment": "augmenting.frames",
    "load": "api",
    "train": "api",
    "PairFile": "config.corpus",
    "Paraphraser": "rewriting.paraphraser",
    "Rewrites": "rewriting.paraphraser",
}


def __getattr__(name: str) -> object:
    if name == "metrics":
        return import_module("dpage.metrics")
    if name in _HOMES:
        return getattr(import_module(f"dpage.{_HOMES[name]}"), name)
    raise AttributeError(f"module 'dpage' has no attribute {name!r}")
