"""Train a model in the scratch folder, and publish it. A finished one is only published again."""

import logging
from pathlib import Path
from typing import Any

from dpage.config.settings import Training
from dpage.layout import CONFIG
from dpage.store import publish
from dpage.training.fit import fit

log = logging.getLogger(__name__)


def run(out: Path, settings: dict[str, Any], data: str) -> None:
    work = "scratch" / out
    if (work / CONFIG).exists():
        log.info("already trained")
    else:
        fit(Path(data), work, Training(**settings))
    publish(work, out)
