"""Deleting the jobs that no target of any preset names."""

import logging
import shutil
from pathlib import Path

from dpage.errors import DpageError
from dpage.experiments.folders import JOBS, SCRATCH, VERSIONED, job_folders
from dpage.experiments.jobs import fingerprint_in
from dpage.experiments.paper.targets import TARGETS
from dpage.experiments.params import preset_names
from dpage.experiments.plan import Plan
from dpage.experiments.stages import PHASES, STAGES

log = logging.getLogger(__name__)


def prunable(plan: Plan) -> list[Path]:
    bases = (JOBS, SCRATCH, *(VERSIONED / phase for phase in PHASES))
    folders = sorted(folder for base in bases for folder in job_folders(base))
    folders = [folder for folder in folders if fingerprint_in(folder.name) not in plan.jobs]
    plans = [plan]
    for name in preset_names(plan.file, {}) if folders else ():
        plans.append(other := Plan(plan.file, {"preset": name}))
        folders = [folder for folder in folders if fingerprint_in(folder.name) not in other.jobs]
    for one in plans:
        _stop_if_in_doubt(one, folders)
    return folders


def _stop_if_in_doubt(plan: Plan, folders: list[Path]) -> None:
    """A refused target names no jobs, so a slip in its section would cost it all its models."""
    for name, reason in plan.refusals.items():
        section = TARGETS[name].section or name
        absent = getattr(plan.params, section, True) is None  # the preset has no such section
        roots = {STAGES[stage].root for stage in TARGETS[name].stages}
        if not absent and any(folder.parts[-3] in roots for folder in folders):
            raise DpageError(
                f"{reason}; mend or remove the section {section}, or prune cannot tell "
                f"which jobs it needs under the preset {plan.params.preset}"
            )


def prune(plan: Plan) -> None:
    for folder in prunable(plan):
        shutil.rmtree(folder)
        log.info("removed %s", folder)
