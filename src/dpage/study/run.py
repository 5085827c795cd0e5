"""Running one job of the workflow, as `Graph.spec` wrote it down."""

import json
import os
from importlib import import_module
from pathlib import Path

from filelock import FileLock

from dpage.errors import DpageError
from dpage.study import fingerprint
from dpage.study.gpus import own_gpu, visible_gpus
from dpage.study.jobs import SCRATCH


def run_job(spec: Path) -> None:
    job = json.loads(spec.read_bytes())
    if not job["pinned"] and job["code"] != fingerprint.code(job["stage"]):
        raise DpageError(f"{spec}: dpage's code has changed since it was planned; run again")
    gpus = [] if job["device"] == "cpu" else visible_gpus()
    if job["device"] == "cuda" and not gpus:
        raise DpageError("params.yaml: device is cuda, but this job can use no GPU")
    # Locked, because a job may outlive the Snakemake that started it.
    with FileLock(f"{spec}.lock"), own_gpu(gpus, SCRATCH) as gpu:
        # torch reads these when it is imported, which is why the stage is imported only now.
        os.environ["CUDA_VISIBLE_DEVICES"] = gpu
        os.environ["OMP_NUM_THREADS"] = os.environ["MKL_NUM_THREADS"] = str(job["threads"])
        stage = import_module(f"dpage.study.stages.{job['stage']}")
        stage.run(Path(job["folder"]), **job["arguments"])
