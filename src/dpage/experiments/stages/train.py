"""Train a model, going on from the checkpoint in its folder if there is one."""

from pathlib import Path
from typing import Any

from dpage.config.settings import Training
from dpage.experiments.upgrade import take_over
from dpage.models.layout import CONFIG
from dpage.training.checkpoint import CHECKPOINT
from dpage.training.fit import fit


def run(out: Path, settings: dict[str, Any], data: str, pin: str | None = None) -> None:
    training = Training(**settings)
    if not (out / CONFIG).exists() and not take_over(training, Path(data), out, pin):
        fit(Path(data), out, training)
    (out / CHECKPOINT).unlink(missing_ok=True)  # a kill may have left it beside the finished model
