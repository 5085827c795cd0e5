"""Train a model, going on from the checkpoint in its folder if there is one."""

from pathlib import Path
from typing import Any

from dpage.config.base import checked
from dpage.config.settings import Training
from dpage.models.layout import CONFIG
from dpage.training.checkpoint import CHECKPOINT
from dpage.training.fit import fit


def train(out: Path, pairs: Path, **settings: Any) -> None:
    if not (out / CONFIG).exists():
        fit(pairs, out, checked(Training, settings, "--settings"))
    (out / CHECKPOINT).unlink(missing_ok=True)  # a kill may have left it beside the finished model
