"""Running one job of the workflow, as `Graph.spec` wrote it down."""

import json
import os
from importlib import import_module
from pathlib import Path

from dpage.study.gpus import own_gpu, visible_gpus
from dpage.study.jobs import SCRATCH


def run_job(spec: Path) -> None:
    job = json.loads(spec.read_bytes())
    with own_gpu(visible_gpus() if job["gpu"] else [], SCRATCH) as gpu:
        # torch reads these when it is imported, which is why the stage is imported only now.
        os.environ["CUDA_VISIBLE_DEVICES"] = gpu
        os.environ["OMP_NUM_THREADS"] = os.environ["MKL_NUM_THREADS"] = str(job["threads"])
        stage = import_module(f"dpage.study.stages.{job['stage']}")
        stage.run(Path(job["folder"]), **job["arguments"])
