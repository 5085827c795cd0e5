"""`study` in the Snakefile: the plan as the paths and values that rules ask for."""

import json
import math
import secrets
import shlex
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

from joblib import cpu_count
from snakemake.io import IOFile, ancient

from dpage.errors import DpageError
from dpage.experiments import dvc
from dpage.experiments.experiment import MAIN
from dpage.experiments.folders import SCRATCH, clear_scratch
from dpage.experiments.gpus import visible_gpus
from dpage.experiments.jobs import Job, jobs_in, with_upstream
from dpage.experiments.paper.lookup import Lookup
from dpage.experiments.paper.stages import TIME
from dpage.experiments.params import Keys, overridden_values
from dpage.experiments.plan import Plan, load_plan

Wildcards = Any  # a job's rule has the wildcard `key`, which is the job's fingerprint


class Study:
    def __init__(self, config: Keys, workflow: Any) -> None:
        self._workflow = workflow
        with _one_line():
            if workflow.is_main_process and not workflow.output_settings.dryrun:
                dvc.restore()
                clear_scratch()
            self._plan = load_plan(config)
        self.params = params = self._plan.params
        self.targets = [name for name in self._plan.results if name != MAIN]
        self.requests = f"{SCRATCH.as_posix()}/publish-{secrets.token_hex(4)}"  # see rule publish
        # Options for the commands of rules.
        self.config = [f"--config={key}={json.dumps(value)}" for key, value in config.items()]
        self.device = ["--device", params.device, "--threads", str(params.threads)]
        self._on_gpu = params.device == "cuda" or (params.device == "auto" and any(visible_gpus()))
        offered = workflow.global_resources.get("gpu")
        self._cards = int(offered.value) if offered and offered.value is not None else 1
        if self._on_gpu:
            # Locks hold the jobs to their share. One more for each card may start, and wait ready.
            workflow.register_resource("gpu_slots", self._cards * (params.jobs_per_gpu + 1))
            self.device += ["--gpus", str(self._cards), "--jobs-per-gpu", str(params.jobs_per_gpu)]
        if workflow.is_main_process:
            _warn(*overridden_values(self._plan.file, self._plan.preset), *_stale(self._plan))

    # For a user's own rules. `corpus` and `seed` are the first in params.yaml, unless given.

    def model(self, system: str, corpus: str | None = None, seed: int | None = None) -> str:
        """The folder of the model that a system decodes."""
        with _one_line():
            return self._path(Lookup.of(self.params, corpus, seed).model(system))

    def outputs(self, system: str, corpus: str | None = None, seed: int | None = None) -> str:
        """A system's outputs.jsonl."""
        with _one_line():
            job = Lookup.of(self.params, corpus, seed).outputs(system)
        return f"{self._path(job)}/outputs.jsonl"

    def corpus(self, corpus: str | None = None) -> str:
        """The folder that holds a corpus's train.tsv, valid.tsv and test.tsv."""
        with _one_line():
            return self._path(Lookup.of(self.params, corpus).planner.split)

    # For the rules of stages.

    def input(self, name: str) -> Callable[[Wildcards], Any]:
        """The folders of the jobs that the argument `name` holds."""

        def folders(wildcards: Wildcards) -> Any:
            job = self._job(wildcards)
            return self._declared(jobs_in(job.arguments.get(name)), self.plan.will_run(job))

        return folders

    def files(self, wildcards: Wildcards) -> list[Any]:
        """The user's own files. They count by their content, and never by their times."""
        return [ancient(path) for path in self._job(wildcards).checksums]

    def settings(self, wildcards: Wildcards) -> str:
        return json.dumps(self._job(wildcards).settings)

    def cores(self, wildcards: Wildcards) -> int:
        """How many of `--cores` a job claims: more, if they overstate what the machine has."""
        if not self._local:
            return self.params.threads  # a cluster counts its own processors
        if self._job(wildcards).stage is TIME and not self._on_gpu:
            return int(self._workflow.cores)
        return self.params.threads * math.ceil(int(self._workflow.cores) / int(cpu_count()))

    def gpus(self, wildcards: Wildcards) -> int:
        """On a cluster, a job asks for a whole card."""
        return int(self._on_gpu and not self._local)

    def gpu_slots(self, wildcards: Wildcards) -> int:
        """On this machine it takes one of a card's `jobs_per_gpu` places, or all to be timed."""
        alone = self._job(wildcards).stage is TIME
        return (self._on_gpu and self._local) * (self.params.jobs_per_gpu if alone else 1)

    @property
    def _local(self) -> bool:
        return bool(self._workflow.local_exec and self._workflow.is_main_process)

    # For the rules of targets.

    def to_publish(self, wildcards: Wildcards) -> list[Any]:
        """The jobs whose files are a target's results."""
        target = wildcards.get("target", MAIN)
        with _one_line():
            self.plan.jobs_of(target)
        last = self.plan.results[target].last_jobs
        return self._declared(last, bool(self.plan.why_publish(target)))

    def results(self, target: str) -> Callable[[Wildcards], list[str]]:
        """A target's manifest, and its unfinished jobs, so that committed tables never do."""

        def paths(wildcards: Wildcards) -> list[str]:
            with _one_line():
                running = self.plan.to_run(target)
            missing = [job for job in running if not self.plan.is_finished(job)]
            results = self.plan.results[target]
            implied = {one.fingerprint for job in missing for one in job.inputs}
            implied |= {job.fingerprint for job in results.last_jobs}
            wanted = [self._path(job) for job in missing if job.fingerprint not in implied]
            wanted.append(f"{results.folder.as_posix()}/manifest.json")
            if self.plan.why_publish(target):  # results have fixed names, so they may well exist
                wanted.append(f"{self.requests}/{self.params.preset}/{target}")
            return wanted

        return paths

    def phase(self, phase: str) -> Callable[[Wildcards], list[str]]:
        """The jobs of `all` that a stage of dvc.yaml versions."""
        return lambda wildcards: [
            self._path(job) for job in self.plan.to_run(MAIN) if job.stage.phase == phase
        ]

    def finish(self) -> None:
        shutil.rmtree(self.requests, ignore_errors=True)
        clear_scratch()
        _warn(*_stale(Plan(self._plan.file, self._plan.overrides)))

    @cached_property
    def plan(self) -> Plan:
        """For input functions, since Snakemake knows what is forced only after the Snakefile."""
        forced = self._workflow.dag_settings.forcerun
        self._plan.forced = {Path(name).as_posix() for name in forced}
        for job in with_upstream(self._plan.jobs.values()):
            folder = self._plan.folder(job)
            # A job that outlived its Snakemake is whole, but would be deleted as incomplete.
            if self._plan.is_finished(job) and not (folder / ".snakemake_timestamp").exists():
                self._workflow.persistence.cleanup_metadata(IOFile(folder.as_posix()))
        return self._plan

    def _declared(self, inputs: list[Job], will_run: bool) -> list[Any]:
        """A job that is up to date ignores its inputs' times, and any input that has gone."""
        if will_run:
            return [self._path(job) for job in inputs]
        return [ancient(self._path(job)) for job in inputs if self.plan.is_finished(job)]

    def _path(self, job: Job) -> str:
        self._plan.add([job])
        return self._plan.folder(job).as_posix()

    def _job(self, wildcards: Wildcards) -> Job:
        if wildcards.key not in self.plan.jobs:
            sys.exit(f"dpage: params.yaml names no job {wildcards.key}; see `dpage plan`")
        return self.plan.jobs[wildcards.key]


def dpage_command() -> str:
    """Shell code that makes `dpage` in a rule the one of the Python that runs Snakemake."""
    python = shlex.quote(sys.executable).replace("{", "{{").replace("}", "}}")
    return f'set -euo pipefail; dpage() {{{{ {python} -m dpage "$@"; }}}}; '


def _stale(plan: Plan) -> Iterator[str]:
    for name, results in plan.results.items():
        if reason := results.out_of_date():
            folder = results.folder.as_posix()
            yield f"{folder} is out of date: {reason}; `snakemake {name}` makes it again"


def _warn(*warnings: str) -> None:
    for warning in warnings:
        print(f"dpage: warning: {warning}", file=sys.stderr)


@contextmanager
def _one_line() -> Iterator[None]:
    """Snakemake would show a fault with a traceback."""
    try:
        yield
    except DpageError as error:
        print(f"dpage: {error}", file=sys.stderr)
        sys.exit(1)
