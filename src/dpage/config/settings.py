"""Each owner's settings, joined into the flat keys that users write. See docs/settings.md."""

from typing import Literal

from dpage.config.backbone import Layers, LstmSettings, PretrainedSettings
from dpage.config.patterns import Patterns, PatternSettings
from dpage.config.rewriting import FOR_USERS, Decoding
from dpage.config.training import HARMLESS, LoopSettings, Seed

__all__ = [
    "FOR_USERS",
    "HARMLESS",
    "PLUS",
    "Decoding",
    "FineTuning",
    "Layers",
    "Patterns",
    "RunSettings",
    "Seed",
    "Training",
]


class RunSettings(LoopSettings, PatternSettings):
    """What a training run has, whatever its backbone."""


class Training(RunSettings, LstmSettings):
    """The defaults are D-PAGE as published. Stored models rely on them: never change one."""


class FineTuning(RunSettings, PretrainedSettings):
    """Patterns on a pretrained base. Stored models rely on these defaults too."""

    model: Literal["seq2seq", "dpage"] = "dpage"


INHERITED = ("revision", "rank", "model", "patterns")  # by a model that is trained further

# What turns D-PAGE into D-PAGE+.
PLUS: dict[str, object] = {
    "lexicon": 2.0,
    "assignment": "remembered",
    "assignment_dropout": False,
    "assignment_noise": 1.0,
    "edit_weight": 1.0,
    "length_weight": 3.0,
    "mechanical": 0.3,
    "min_share": 0.2,
}
