"""The copies of finished jobs that DVC versions, in .versioned/."""

import shutil

from dpage.errors import DpageError
from dpage.experiments.folders import (
    JOBS,
    VERSIONED,
    copy_job,
    finished_jobs,
    job_folders,
    name_of,
)
from dpage.experiments.manifests import changed_file, contents
from dpage.experiments.plan import Plan

PHASES = ("prepare", "train", "evaluate")  # the stages of dvc.yaml


def restore() -> None:
    """Copy into jobs/ what only DVC has, as after `dvc pull`."""
    for folder in finished_jobs().values():
        own = JOBS / name_of(folder)
        if not own.exists() and not changed_file(folder):
            copy_job(folder, own)


def take_snapshot(plan: Plan, name: str) -> None:
    """Make .versioned/NAME hold the finished jobs of a long target, or of every target's phase."""
    if name in PHASES:
        jobs = [job for job in plan.jobs.values() if job.stage.phase == name]
    elif name in plan.results:
        jobs = plan.jobs_of(name)
    else:
        raise DpageError(f"{name} is no phase or target; try {', '.join([*PHASES, *plan.results])}")
    base = VERSIONED / name
    base.mkdir(parents=True, exist_ok=True)
    wanted = {base / job.name: plan.folder(job) for job in jobs if plan.is_finished(job)}
    for copy, source in wanted.items():
        outdated = contents(copy) != contents(source) or changed_file(copy)
        if outdated and not changed_file(source):  # a damaged job must not replace a sound copy
            copy_job(source, copy)
    for copy in set(job_folders(base)) - set(wanted):
        shutil.rmtree(copy)
