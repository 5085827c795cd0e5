"""Giving each job a GPU of its own. Snakemake counts them, but does not say which one is free."""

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


@cache
def visible_gpus() -> list[str]:
    """Found without importing torch, which would cost every call of Snakemake seconds."""
    if "CUDA_VISIBLE_DEVICES" in os.environ:
        return [
            gpu for gpu in os.environ["CUDA_VISIBLE_DEVICES"].split(",") if gpu not in ("", "-1")
        ]
    if version("torch").endswith("+cpu") or not shutil.which("nvidia-smi"):
        return []
    query = ["nvidia-smi", "--query-gpu=uuid", "--format=csv,noheader"]
    listed = subprocess.run(query, capture_output=True, text=True, check=False)
    return listed.stdout.split() if listed.returncode == 0 else []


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
