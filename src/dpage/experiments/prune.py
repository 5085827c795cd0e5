"""Deleting the jobs that no target of any preset names."""

from pathlib import Path

from dpage.errors import DpageError
from dpage.experiments.catalogue import EXPERIMENTS, STAGES
from dpage.experiments.folders import JOBS, SCRATCH, VERSIONED, fingerprint_in, job_folders
from dpage.experiments.params import preset_names
from dpage.experiments.plan import Plan


def prunable(plan: Plan, models: bool = False) -> list[Path]:
    """Trained models are spared unless `models` is set, since `--config` may have made them."""
    spared = set() if models else {stage.folder for stage in STAGES.values() if stage.trains}
    folders = [
        folder
        for folder in job_folders(JOBS, SCRATCH, *VERSIONED.glob("*"))
        if folder.parts[-3] not in spared and fingerprint_in(folder) not in plan.jobs
    ]
    plans = [Plan(plan.file, {"preset": name}) for name in preset_names(plan.file, {}) if folders]
    folders = [one for one in folders if not any(fingerprint_in(one) in p.jobs for p in plans)]
    for one in (plan, *plans):
        _stop_if_in_doubt(one, {folder.parts[-3] for folder in folders})
    return folders


def _stop_if_in_doubt(plan: Plan, doomed: set[str]) -> None:
    """A target that cannot run names no jobs, so a slip in its section would cost it them all."""
    for experiment in EXPERIMENTS:
        for target in experiment.targets if doomed & {s.folder for s in experiment.stages} else ():
            section, refusal = target.keys[0].partition(".")[0], plan.results[target.name].refusal
            if refusal and getattr(plan.params, section):
                raise DpageError(
                    f"{refusal}; mend or remove the section {section}, or prune cannot tell "
                    f"which jobs it needs under the preset {plan.params.preset}"
                )
