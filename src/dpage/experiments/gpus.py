"""Giving each job a GPU of its own. Snakemake counts them, but does not say which one is free."""

import logging
import os
import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib.metadata import version
from itertools import cycle
from pathlib import Path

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


@contextmanager
def own_gpu(gpus: list[str], locks: Path) -> Iterator[str]:
    """Wait for one of `gpus`, and yield its name; with none to wait for, an empty name."""
    allocation = os.environ.get("SLURM_JOB_ID", "local")  # each one numbers its devices anew
    for gpu in cycle(gpus):
        lock = FileLock(locks / f"gpu-{allocation}-{gpu}.lock")
        with suppress(Timeout):
            lock.acquire(blocking=False)
        if lock.is_locked:
            try:
                yield gpu
            finally:
                lock.release()
            return
        time.sleep(0.2)
    yield ""


def require_working_gpu() -> None:
    """A stage takes the best device that it finds, which would be the CPU."""
    import torch

    from dpage.models.device import gpu_fault

    if fault := gpu_fault(torch.device("cuda")):
        raise DpageError(f"params.yaml: device is cuda, but {fault}")
