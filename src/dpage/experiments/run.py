"""Running one job of the workflow: in scratch/, from where it is published with a manifest."""

import json
import logging
import os
import shutil
from importlib import import_module
from pathlib import Path
from typing import Any

from filelock import FileLock

from dpage.errors import DpageError
from dpage.experiments import manifests
from dpage.experiments.folders import SCRATCH, Finished, contents, publish
from dpage.experiments.gpus import gpus_for, own_gpu
from dpage.experiments.jobs import fingerprint_in
from dpage.experiments.manifests import MANIFEST
from dpage.experiments.stages import STAGES
from dpage.files import checksum, reading, write_json

log = logging.getLogger(__name__)

INPUT = "folder of"  # in a spec, {INPUT: name} stands for where that job is
BEGUN_ON = ".inputs.json"  # in a scratch folder: the inputs of the work so far


def run_job(path: Path) -> None:
    spec, finished, inputs = _read_spec(path), Finished(), {}
    stage, work = STAGES[spec["stage"]], SCRATCH / spec["name"]

    def with_folders(value: dict[str, Any]) -> Any:
        if INPUT not in value:
            return value
        folder = finished.require(value[INPUT])
        inputs[value[INPUT]] = contents(folder)
        return folder.as_posix()

    arguments = json.loads(json.dumps(spec["arguments"]), object_hook=with_folders)
    # Locked, because a job may outlive the Snakemake that started it.
    with FileLock(SCRATCH / "locks" / f"{fingerprint_in(spec['name'])}.lock"):
        if spare := finished.spare(spec["name"]):
            log.info("already trained, in %s", spare)
        else:
            if not (stage.resumes and _can_go_on(work, inputs)):
                shutil.rmtree(work, ignore_errors=True)
            write_json(work / BEGUN_ON, inputs)
            _run_stage(spec, work, arguments)
            facts = {key: spec[key] for key in ("stage", "revision", "settings")}
            mark = {"fingerprint": fingerprint_in(spec["name"])}
            manifests.write_manifest(work, mark | facts | {"inputs": inputs})
        if spare != Path(spec["folder"]):
            publish(spare or work, Path(spec["folder"]), Path(spec["manifest"]))
        if not stage.resumes:
            shutil.rmtree(work)


def _can_go_on(work: Path, inputs: dict[str, str]) -> bool:
    """Not from work that was finished but is no longer sound, or was begun on other inputs."""
    begun_on = work / BEGUN_ON
    same = not begun_on.exists() or json.loads(begun_on.read_bytes()) == inputs
    return same and not (work / MANIFEST).exists()


def _read_spec(path: Path) -> dict[str, Any]:
    with reading(path):
        text = path.read_bytes()
    try:
        spec: dict[str, Any] = json.loads(text)
        current = spec["revision"] == STAGES[spec["stage"]].revision
    except (ValueError, KeyError, TypeError):
        raise DpageError(f"{path}: not a job of this version's workflow") from None
    if not current:
        raise DpageError(f"{path}: dpage's code has changed since it was planned; run again")
    return spec


def _run_stage(spec: dict[str, Any], work: Path, arguments: dict[str, Any]) -> None:
    with own_gpu(gpus_for(spec["device"]), SCRATCH) as gpu:
        # torch reads these when it is imported, which is why the stage is imported only now.
        os.environ["CUDA_VISIBLE_DEVICES"] = gpu
        os.environ["OMP_NUM_THREADS"] = os.environ["MKL_NUM_THREADS"] = str(spec["threads"])
        if spec["device"] == "cuda":
            _require_working_gpu()
        stage = import_module(f"dpage.experiments.stages.{spec['stage']}")
        _check_files(spec)
        stage.run(work, **arguments)
    if not STAGES[spec["stage"]].resumes:  # a training has read its files by the time it begins
        _check_files(spec)


def _require_working_gpu() -> None:
    """A stage takes the best device that it finds, which would be the CPU."""
    import torch

    from dpage.models.device import gpu_fault

    if fault := gpu_fault(torch.device("cuda")):
        raise DpageError(f"params.yaml: device is cuda, but {fault}")


def _check_files(spec: dict[str, Any]) -> None:
    """The job is named by what the user's files held when it was planned."""
    for path, planned in spec.get("files", {}).items():
        if checksum(Path(path)) != planned:
            raise DpageError(f"{path}: has changed since this run was planned; run again")
