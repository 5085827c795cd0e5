"""Deleting the jobs that no target of any preset names."""

import logging
import shutil
from pathlib import Path

from dpage.study.folders import JOBS, SCRATCH, VERSIONED, job_folders
from dpage.study.jobs import fingerprint_in
from dpage.study.params import preset_names
from dpage.study.plan import Plan
from dpage.study.stages import PHASES

log = logging.getLogger(__name__)


def prunable(plan: Plan) -> list[Path]:
    bases = (JOBS, SCRATCH, *(VERSIONED / phase for phase in PHASES))
    folders = sorted(folder for base in bases for folder in job_folders(base))
    folders = [folder for folder in folders if fingerprint_in(folder.name) not in plan.jobs]
    for name in preset_names(plan.file, {}) if folders else ():
        named = Plan(plan.file, {"preset": name}).jobs
        folders = [folder for folder in folders if fingerprint_in(folder.name) not in named]
    return folders


def prune(plan: Plan) -> None:
    for folder in prunable(plan):
        shutil.rmtree(folder)
        log.info("removed %s", folder)
