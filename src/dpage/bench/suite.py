"""`dpage bench`."""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch

from dpage.bench import eole, generating, scoring, serving, training, workflow
from dpage.bench.workload import Workload
from dpage.errors import DpageError
from dpage.models.device import default_device, describe

log = logging.getLogger(__name__)

BY_DEFAULT = ("eole", "training", "scoring")


def run(only: list[str] | None, peer: Path | None, small: bool) -> dict[str, Any]:
    """`peer` is a Python that has eole. Without one, the ratios against eole are null."""
    load = Workload.on(default_device(), small)
    parts: dict[str, Callable[[], dict[str, Any]]] = {
        "eole": lambda: eole.compare(load, peer),
        "training": lambda: training.compare(load),
        "scoring": lambda: scoring.compare(200 if small else 20_000),
        "serving": lambda: serving.compare(load, small),
        "generating": lambda: generating.compare(load),
        "workflow": lambda: workflow.compare(small),
    }
    if unknown := set(only or ()) - set(parts):
        raise DpageError(f"--only takes {', '.join(parts)}, not {min(unknown)}")
    result: dict[str, Any] = {"hardware": describe(load.device), "torch": torch.__version__}
    result |= {"words": load.words, "hidden": load.hidden, "batch_pairs": load.batch}
    for name in only or BY_DEFAULT:
        log.info("measuring %s", name)
        result |= parts[name]()
        torch.cuda.empty_cache()  # eole's process needs the card too
    return result
