"""Writing a job down for `dpage job`, out of reach of later edits to params.yaml."""

from pathlib import Path
from typing import Any

from dpage.experiments import manifests
from dpage.experiments.folders import JOBS, SCRATCH
from dpage.experiments.jobs import Job, with_jobs_as
from dpage.experiments.plan import Plan
from dpage.experiments.run import INPUT
from dpage.experiments.stages import STAGES

Spec = dict[str, Any]


def job_spec(plan: Plan, job: Job, name: str | None = None) -> Spec:
    """`name` is that of a folder which holds the job under an earlier label."""
    name = name or plan.name(job)
    stage, folder = STAGES[job.stage], JOBS / name
    return {
        "stage": job.stage,
        "revision": stage.revision,
        "name": name,
        "folder": folder.as_posix(),
        "manifest": (folder / manifests.MANIFEST).as_posix(),
        "settings": job.chosen.values,
        "arguments": with_jobs_as(lambda one: {INPUT: plan.name(one)}, job.arguments),
        "files": job.files,
        "device": plan.params.device if stage.network else "cpu",
        "threads": plan.params.threads,
    }


def target_spec(plan: Plan, target: str) -> Spec:
    """Results have fixed paths, so their manifest alone carries the fingerprint."""
    return job_spec(plan, plan.last_jobs[target]) | {
        "folder": plan.results.as_posix(),
        "manifest": plan.manifest(target).as_posix(),
        "settings": plan.settings_of(target),
    }


def spec_path(spec: Spec) -> Path:
    """Named by its content, so that no run changes a file that another's jobs will read."""
    return SCRATCH / "jobs" / f"{spec['name']}.{manifests.fingerprint(spec)[:6]}.json"
