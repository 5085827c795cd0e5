"""Keeping the folders that DVC versions equal to the active preset's finished jobs."""

import shutil
from pathlib import Path

from dpage.errors import DpageError
from dpage.experiments import manifests
from dpage.experiments.folders import JOBS, VERSIONED, contents, job_folders, publish
from dpage.experiments.plan import Plan
from dpage.experiments.stages import PHASES, STAGES


def take_snapshot(plan: Plan, phase: str) -> None:
    """It holds every target's jobs, so `dvc push` also shares what the long targets trained."""
    if phase not in PHASES:
        raise DpageError(f"{phase} is not a phase; try {', '.join(PHASES)}")
    base = VERSIONED / phase
    base.mkdir(parents=True, exist_ok=True)
    wanted: dict[Path, Path] = {}
    for job in plan.jobs.values():
        if STAGES[job.stage].phase == phase and (source := plan.folder(job)):
            wanted[base / job.name] = source
    for copy, source in wanted.items():
        if copy != source and (contents(copy) != contents(source) or manifests.damage(copy)):
            publish(source, copy)
    for copy in sorted(set(job_folders(base)) - set(wanted)):
        name = copy.relative_to(base)
        if manifests.damage(JOBS / name) and not manifests.damage(copy):
            publish(copy, JOBS / name)  # it came with `dvc pull`, and an undone edit will want it
        shutil.rmtree(copy)
