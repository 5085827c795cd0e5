"""`dpage bench --check`: a trial of each kind of model, and what a bug report needs."""

import logging
import os
import platform
import subprocess
import tempfile
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any
from unittest.mock import patch

import torch

from dpage.bench.trial import Figure, Trial
from dpage.config.settings import FineTuning, Training
from dpage.data.prepare import read_split
from dpage.experiments.manifests import LIBRARIES
from dpage.experiments.paper.corpora.prepare import prepare_corpus
from dpage.experiments.paper.corpora.settings import Toy
from dpage.models.device import default_device, describe, gpu_fault, gpu_is_there
from dpage.training.defaults import FINE_TUNING, lstm_defaults

log = logging.getLogger(__name__)

KINDS = ("seq2seq", "noise", "vae", "dpage", "dpage+", "pretrained")
SHORT = {"patterns": 2, "epochs": 3, "batch_by": "pairs", "batch": 12, "checkpoint_seconds": 0}
TINY = {"hidden": 32, "embedding": 32, "pattern_size": 8, "layers": 2, "dropout": 0.1}
FAST = {"tied": True, "init": None, "optimiser": "adam", "learning_rate": 0.01, "bf16": True}


def run(kinds: tuple[str, ...] = KINDS) -> dict[str, Any]:
    """`faults` is empty if all is well. An error in one kind does not stop the others."""
    device, models, faults = default_device(), {}, []
    if device.type == "cpu" and gpu_is_there():
        faults.append(gpu_fault(torch.device("cuda")) or "the GPU was not used")
    with _scratch() as folder:
        data = folder / "data"
        prepare_corpus(Toy(sources=56, valid=8, test=8), data, folder)
        for kind in kinds:
            log.info("checking %s", kind)
            start = time.perf_counter()
            found: dict[str, Any] = {}
            try:
                for figure in Trial(_settings(kind, data), data, folder / kind, device).figures():
                    found[figure.name] = _shown(figure)
                    faults += [f"{kind}: {figure.name} is {_shown(figure)}"] * figure.fails
            except Exception as error:
                found["traceback"] = traceback.format_exc().splitlines()
                faults.append(f"{kind}: {error!r}")
            models[kind] = found | {"seconds": round(time.perf_counter() - start, 1)}
    return _machine(device) | {"models": models, "faults": faults}


def _settings(kind: str, data: Path) -> Training | FineTuning:
    """Between them they take each optimiser, precision, kind of token and path of the decoder."""
    pairs = list(read_split(data, "train"))
    if kind == "pretrained":
        from dpage.bench.tiny_bart import save_tiny_bart  # slow to import

        base = data.parent / "bart"
        save_tiny_bart(base, sorted({word for pair in pairs for word in " ".join(pair).split()}))
        own = {"base": str(base), "learning_rate": 0.01, "rank": 8, "shortlist": 16}
        return FineTuning(**FINE_TUNING | SHORT | own)
    values: dict[str, Any] = FAST | {"model": kind}
    if kind == "dpage":  # the paper's recipe: SGD in float32
        values = {"input_feeding": True, "learning_rate": 0.3}
    elif kind == "dpage+":  # as `dpage train` has it
        values = lstm_defaults(pairs, len(pairs), "cpu") | FAST
        values |= {"vocabulary": 100, "shortlist": 16}
    return Training(**values | SHORT | TINY)


def _shown(figure: Figure) -> str:
    limit = "" if figure.limit is None else f" (limit {figure.limit:g})"
    return f"{figure.value:.3g}{limit}"


@contextmanager
def _scratch() -> Iterator[Path]:
    """A folder that is also the cache of converted models, with the logs of training hushed."""
    loggers = [logging.getLogger(f"dpage.{name}") for name in ("training", "models")]
    levels = [logger.level for logger in loggers]
    with tempfile.TemporaryDirectory() as folder, patch.dict(os.environ, DPAGE_CACHE=folder):
        try:
            for logger in loggers:
                logger.setLevel(logging.WARNING)
            yield Path(folder)
        finally:
            for logger, level in zip(loggers, levels, strict=True):
                logger.setLevel(level)


def _machine(device: torch.device) -> dict[str, Any]:
    cards = cudnn = None
    with suppress(OSError, subprocess.SubprocessError):
        query = "--query-gpu=name,compute_cap,driver_version,memory.total,memory.used"
        command = ["nvidia-smi", query, "--format=csv"]
        cards = subprocess.check_output(command, text=True, timeout=20).splitlines()
    with suppress(RuntimeError):  # it refuses a cuDNN other than its own; each trial then says so
        cudnn = torch.backends.cudnn.version()
    switches = ("CUDA_VISIBLE_DEVICES", "NVIDIA_TF32_OVERRIDE")
    return {
        "device": str(device),
        "hardware": describe(torch.device("cpu")),
        "nvidia_smi": cards,
        "system": platform.platform(),
        "python": platform.python_version(),
        "libraries": {name: version(name) for name in (*LIBRARIES, "peft", "ctranslate2")},
        "torch_build": {
            "cuda": torch.version.cuda,
            "cudnn": cudnn,
            "architectures": " ".join(torch.cuda.get_arch_list()),
        },
        "environment": {name: os.environ.get(name) for name in switches},
    }
