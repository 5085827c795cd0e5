"""`dpage job`: running one job in scratch/, and publishing it in its place with a manifest."""

import json
import logging
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from inspect import signature
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, get_origin

from filelock import FileLock
from threadpoolctl import threadpool_limits

from dpage.errors import DpageError
from dpage.experiments import folders
from dpage.experiments.gpus import Share, gpus_for, require_working_gpu, shared_gpu
from dpage.experiments.jobs import CHECKSUMS, Stage
from dpage.experiments.manifests import (
    MANIFEST,
    changed_file,
    contents,
    fingerprint,
    write_manifest,
)
from dpage.files import checksum, write_json

log = logging.getLogger(__name__)

BEGUN_ON = ".inputs.json"  # in a scratch folder: the inputs of the work so far


def run_job(
    stage: Stage,
    out: Path,
    inputs: dict[str, list[Path]],
    settings: dict[str, Any],
    device: str = "cpu",
    threads: int = 1,
    share: Share | None = None,
) -> None:
    """Call the stage's function with `inputs`, which are other jobs' folders, and `settings`."""
    every = [folder for some in inputs.values() for folder in some]
    folders.require_sound(every)
    read = {folders.name_of(folder): contents(folder) for folder in every}
    named = out.match(folders.JOB_NAME)  # or else a person has chosen the name
    key = folders.fingerprint_in(out) if named else fingerprint([stage.name, settings, read])
    work = folders.SCRATCH / (folders.name_of(out) if named else f"{out.name}-{key}")
    # Locked, because a job may outlive the Snakemake that started it.
    with FileLock(folders.SCRATCH / "locks" / f"{key}.lock"):
        if named and not changed_file(out):
            log.info("%s is already made", out)
            return
        if out.exists() and (not out.is_dir() or any(out.iterdir())):
            raise DpageError(f"{out}: exists and is not an empty folder, so nothing was run")
        if not (stage.resumes and _can_resume(work, read)):
            shutil.rmtree(work, ignore_errors=True)
        if (work / MANIFEST).exists():
            log.info("already trained, in %s", work)
        else:
            write_json(work / BEGUN_ON, read)
            with _on_device(device, threads, share or Share()):
                _call(stage, work, inputs, settings)
            facts = {"fingerprint": key, "stage": stage.name, "revision": stage.revision}
            write_manifest(work, facts | {"settings": settings, "inputs": read})
        folders.copy_job(work, out, link=True)
        if not (stage.trains and named):  # else `clear_scratch` does it, and says why
            shutil.rmtree(work)


def _can_resume(work: Path, read: dict[str, str]) -> bool:
    """Only a job whose inputs have not changed since it began, and that is not damaged."""
    if not (work / BEGUN_ON).exists() or ((work / MANIFEST).exists() and changed_file(work)):
        return False
    begun_on = json.loads((work / BEGUN_ON).read_bytes())
    return all(begun_on.get(name, now) == now for name, now in read.items())


@contextmanager
def _on_device(device: str, threads: int, share: Share) -> Iterator[None]:
    # torch reads this when it is imported, which is why the stage is imported only later.
    os.environ["OMP_NUM_THREADS"] = os.environ["MKL_NUM_THREADS"] = str(threads)
    threadpool_limits(threads, "blas")  # numpy is loaded already, and has read those variables
    if gpus := gpus_for(device):
        import_module("torch")  # which takes seconds, and does not yet look for a card
    with shared_gpu(gpus, share, folders.SCRATCH) as gpu:
        os.environ["CUDA_VISIBLE_DEVICES"] = gpu
        if device == "cuda":
            require_working_gpu()
        yield


def _call(
    stage: Stage, work: Path, inputs: dict[str, list[Path]], settings: dict[str, Any]
) -> None:
    function: Callable[..., None] = resolve_name(f"dpage.experiments.{stage.function}")
    takes, arguments = signature(function), dict(settings)
    planned = arguments.pop(CHECKSUMS, {})
    for name, some in inputs.items():
        several = name in takes.parameters and get_origin(takes.parameters[name].annotation) is list
        if len(some) > 1 and not several:
            raise DpageError(f"job {stage.name}: --{name} takes one folder, not {len(some)}")
        if some:
            arguments[name] = some if several else some[0]
    try:
        takes.bind(work, **arguments)
    except TypeError as error:
        raise DpageError(f"job {stage.name}: {error}; see its rule in workflow/rules") from None
    _require_unchanged(planned)
    function(work, **arguments)
    if not stage.trains:  # a training has read its files by the time it begins
        _require_unchanged(planned)


def _require_unchanged(planned: dict[str, str]) -> None:
    """The job's fingerprint is of what the user's files held when it was planned."""
    for path, expected in planned.items():
        if checksum(Path(path)) != expected:
            raise DpageError(f"{path}: has changed since this run was planned; run again")
