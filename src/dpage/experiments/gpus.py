"""Giving each job its share of a GPU. Snakemake counts them, but does not say which one is free."""

import logging
import os
import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from importlib.metadata import version
from itertools import cycle, product
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from dpage.errors import DpageError

log = logging.getLogger(__name__)


@cache
def visible_gpus() -> list[str]:
    """Found without importing torch, which would cost every call of Snakemake seconds."""
    if "CUDA_VISIBLE_DEVICES" in os.environ:
        return [
            gpu for gpu in os.environ["CUDA_VISIBLE_DEVICES"].split(",") if gpu not in ("", "-1")
        ]
    if _cpu_build() or not shutil.which("nvidia-smi"):
        return []
    query = ["nvidia-smi", "--query-gpu=uuid", "--format=csv,noheader"]
    listed = subprocess.run(query, capture_output=True, text=True, check=False)
    return listed.stdout.split() if listed.returncode == 0 else []


def gpus_for(device: str) -> list[str]:
    """Those that a job may take under params.yaml's `device`."""
    gpus = [] if device == "cpu" else visible_gpus()
    if gpus or device == "cpu":
        return gpus
    hidden = "CUDA_VISIBLE_DEVICES" in os.environ
    if hidden:
        cause = "CUDA_VISIBLE_DEVICES names none"
    elif _cpu_build():
        cause = f"torch {version('torch')} is built without CUDA"
    else:
        cause = "nvidia-smi lists none"
    fault = f"this job can use no GPU ({cause}); see docs/cluster.md"
    if device == "cuda":
        raise DpageError(f"params.yaml: device is cuda, but {fault}")
    if not hidden and shutil.which("nvidia-smi"):
        log.warning("warning: running on the CPU, because %s", fault)
    return []


def _cpu_build() -> bool:
    return version("torch").endswith("+cpu")


class Share(NamedTuple):
    """A job's claim. Each of the first `cards` GPUs has `slots` places, and it takes one or all."""

    cards: int = 1
    slots: int = 1
    alone: bool = False


@contextmanager
def shared_gpu(gpus: list[str], share: Share, locks: Path) -> Iterator[str]:
    """Wait for room on one of `gpus`, and yield its name; with none to wait for, an empty name."""
    allocation = os.environ.get("SLURM_JOB_ID", "local")  # each one numbers its devices anew

    def lock(gpu: str, slot: int) -> FileLock:
        return FileLock(locks / f"gpu-{allocation}-{gpu}-{slot}.lock")

    # Every card gets one job before any gets a second.
    places = product(range(1 if share.alone else share.slots), gpus[: share.cards])
    with ExitStack() as held:
        for slot, gpu in cycle(places):
            try:
                held.enter_context(lock(gpu, slot).acquire(blocking=False))
            except Timeout:
                time.sleep(0.02)
                continue
            for other in range(1, share.slots) if share.alone else ():
                held.enter_context(lock(gpu, other))
            yield gpu
            return
    yield ""


def require_working_gpu() -> None:
    """A stage takes the best device that it finds, which would be the CPU."""
    import torch

    from dpage.models.device import gpu_fault

    if fault := gpu_fault(torch.device("cuda")):
        raise DpageError(f"params.yaml: device is cuda, but {fault}")
