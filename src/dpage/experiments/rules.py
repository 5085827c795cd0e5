"""The plan in Snakemake's terms: the paths that its rules ask for, so that they hold no logic."""

import json
import math
import os
import secrets
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from dpage.errors import DpageError
from dpage.experiments.folders import JOBS, SCRATCH
from dpage.experiments.gpus import visible_gpus
from dpage.experiments.jobs import Job, fingerprint_in
from dpage.experiments.manifests import MANIFEST
from dpage.experiments.no_effect import no_effect
from dpage.experiments.paper.targets import MAIN, TARGETS
from dpage.experiments.params import Keys
from dpage.experiments.plan import Plan, load_plan
from dpage.experiments.specs import Spec, job_spec, spec_path, target_spec
from dpage.experiments.stages import PHASES, STAGES
from dpage.files import write_json


class Rules:
    def __init__(self, overrides: Keys) -> None:
        with _one_line():
            self.plan = load_plan(overrides)
        self.params = self.plan.params
        # Snakemake reruns a job whose input is about to be made. A file under this folder, which
        # is new each time, is that input for a job whose outputs exist but must not stand.
        self.stale = f"{SCRATCH.as_posix()}/stale/{secrets.token_hex(4)}"
        self._specs: dict[Path, Spec] = {}

    def warn(self) -> None:
        for warning in [*no_effect(self.plan), *_out_of_date(self.plan)]:
            print(f"dpage: warning: {warning}", file=sys.stderr)

    def warn_after_run(self) -> None:
        for warning in _out_of_date(Plan(self.plan.file, self.plan.overrides)):
            print(f"dpage: warning: {warning}", file=sys.stderr)

    def wanted(self, target: str, phase: str | None = None) -> list[str]:
        """The target's jobs, so that committed tables never satisfy it, and then its results.

        With a phase, only the jobs up to that phase.
        """
        with _one_line():
            jobs = self.plan.jobs_of(target)
        phases = PHASES[: PHASES.index(phase) + 1] if phase else PHASES
        jobs = [job for job in jobs if STAGES[job.stage].phase in phases]
        running = self.plan.to_run(jobs)
        paths = [self._manifest(job) for job in jobs if job in running or self.plan.folder(job)]
        paths += [path for job in running for path in self.redo(job.name)]
        return paths if phase else [*paths, *self.results(target), *self.redo_results(target)]

    def inputs(self, name: str) -> list[str]:
        """A finished job does not ask for inputs that have gone, so it does not run again."""
        job = self._job(name)
        self.spec(name)
        done = self.plan.folder(job)
        return [self._manifest(one) for one in job.inputs if not done or self.plan.folder(one)]

    def redo(self, name: str) -> list[str]:
        return [f"{self.stale}/{name}"] if self.plan.finished.damage(name) else []

    def spec(self, name: str) -> str:
        return self._noted(job_spec(self.plan, self._job(name), name))

    def results(self, target: str) -> list[str]:
        paths = [self.plan.results / name for name in TARGETS[target].files]
        return [path.as_posix() for path in [*paths, self.plan.manifest(target)]]

    def result_inputs(self, target: str) -> list[str]:
        self.result_spec(target)
        return [self._manifest(job) for job in self.plan.last_jobs[target].inputs]

    def redo_results(self, target: str) -> list[str]:
        stale = self.plan.manifest(target).exists() and self.plan.why_report(target)
        return [f"{self.stale}/{target}"] if stale else []

    def result_spec(self, target: str) -> str:
        return self._noted(target_spec(self.plan, target))

    def why_stale(self, name: str) -> str:
        reason = self.plan.why_report(name) if name in TARGETS else self.plan.finished.damage(name)
        return f"{name} has to be made again: {reason}"

    def write_specs(self) -> None:
        """Of the jobs that Snakemake has asked about. A dry run never comes here."""
        for path, spec in self._specs.items():
            if not path.exists():
                write_json(path, spec)

    def overrides(self) -> list[str]:
        """Snakemake's `--config`, as the options of a dpage command."""
        return [f"--config={key}={json.dumps(value)}" for key, value in self.plan.overrides.items()]

    def gpus(self, stage: str) -> int:
        """How many a job of the stage claims."""
        device = self.params.device
        on_gpu = device == "cuda" or (device == "auto" and bool(visible_gpus()))
        return int(STAGES[stage].network and on_gpu)

    def cores(self, offered: int) -> int:
        """How many of `--cores` a job claims: more, if they overstate what the machine has."""
        present = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
        return self.params.threads * math.ceil(offered / present)

    def _job(self, name: str) -> Job:
        job = self.plan.jobs.get(fingerprint_in(name))
        if not job:
            sys.exit(f"dpage: {JOBS / name}: params.yaml names no such job; see `dpage plan`")
        return job

    def _manifest(self, job: Job) -> str:
        return ((self.plan.folder(job) or JOBS / self.plan.name(job)) / MANIFEST).as_posix()

    def _noted(self, spec: Spec) -> str:
        path = spec_path(spec)
        self._specs[path] = spec
        return path.as_posix()


def _out_of_date(plan: Plan) -> Iterator[str]:
    for name in TARGETS:
        if reason := plan.out_of_date(name):
            what = f"{plan.manifest(name).parent.as_posix()}{' (all)' * (name == MAIN)}"
            yield f"{what} is out of date: {reason}; `snakemake {name}` makes it again"


@contextmanager
def _one_line() -> Iterator[None]:
    """Snakemake would show a fault with a traceback."""
    try:
        yield
    except DpageError as error:
        print(f"dpage: {error}", file=sys.stderr)
        sys.exit(1)
