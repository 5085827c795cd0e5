"""params.yaml as jobs, and which of them are finished. Planning writes nothing."""

from collections.abc import Collection, Iterable
from functools import cached_property
from pathlib import Path

from dpage.experiments.catalogue import TARGETS
from dpage.experiments.experiment import MAIN, Unavailable
from dpage.experiments.folders import JOBS, fingerprint_in, finished_jobs
from dpage.experiments.jobs import Job, with_upstream
from dpage.experiments.manifests import contents, read_manifest
from dpage.experiments.params import (
    PARAMS,
    Keys,
    ParamsFile,
    apply_preset,
    preset_names,
    read_params,
)
from dpage.experiments.results import Results


class Plan:
    def __init__(self, file: ParamsFile, overrides: Keys) -> None:
        self.file, self.overrides = file, overrides
        self.preset = apply_preset(file, preset_names(file, overrides)[0], overrides)
        self.params = self.preset.params
        self.jobs: dict[str, Job] = {}  # by fingerprint
        self.results: dict[str, Results] = {}  # by target
        self.forced: Collection[str] = ()  # rules and folders, as `--forcerun` names them
        self._will_run: dict[str, bool] = {}
        for name in sorted(TARGETS, key=MAIN.__eq__):  # the page shows the others, so it is last
            try:
                last, refusal = TARGETS[name].plan(self.params, self), None
            except Unavailable as error:
                last, refusal = [], error
            self.results[name] = Results(TARGETS[name], self.preset, last, refusal)
        self.add(job for name in TARGETS for job in self.results[name].last_jobs)

    def add(self, last: Iterable[Job]) -> None:
        """Two targets may ask for equal work under different labels. The first label stands."""
        for job in with_upstream(last):
            self.jobs.setdefault(job.fingerprint, job)

    def jobs_of(self, target: str) -> list[Job]:
        """Each after its inputs."""
        if refusal := self.results[target].refusal:
            raise refusal
        every = with_upstream(self.results[target].last_jobs)
        return list(dict.fromkeys(self.jobs[job.fingerprint] for job in every))

    @cached_property
    def _finished(self) -> dict[str, Path]:
        return finished_jobs()

    def is_finished(self, job: Job) -> bool:
        return job.fingerprint in self._finished

    def folder(self, job: Job) -> Path:
        """Where the job is, or will be."""
        return self._finished.get(job.fingerprint) or JOBS / self.jobs[job.fingerprint].name

    def will_run(self, job: Job) -> bool:
        """Whether it is unfinished, forced, or made from an input that has changed or will."""
        if job.fingerprint not in self._will_run:
            self._will_run[job.fingerprint] = (
                not self.is_finished(job)
                or job.stage.name in self.forced
                or self.folder(job).as_posix() in self.forced
                or bool(self.changed_input(self.folder(job), job.inputs))
            )
        return self._will_run[job.fingerprint]

    def changed_input(self, folder: Path, inputs: list[Job]) -> Job | None:
        """One that is not what the folder's manifest read, or will not be once it has run."""
        read = {fingerprint_in(name): was for name, was in read_manifest(folder)["inputs"].items()}
        for job in inputs:
            if self.is_finished(job):
                now = contents(self.folder(job))
                changed = self.will_run(job) or read.get(job.fingerprint, now) != now
            else:  # a lost job comes back the same, except a model, which records its times
                upstream = with_upstream([job])
                changed = any(self.will_run(one) for one in upstream if one.stage.trains)
            if changed:
                return job
        return None

    def to_run(self, target: str) -> list[Job]:
        jobs = [job for job in self.jobs_of(target) if self.will_run(job)]
        needed: set[str] = set()
        for job in reversed(jobs):
            if not job.stage.on_demand or job.fingerprint in needed:
                needed |= {job.fingerprint, *(one.fingerprint for one in job.inputs)}
        return [job for job in jobs if job.fingerprint in needed]

    def why_publish(self, target: str) -> str | None:
        """Why asking for the target would write its results anew. None if it would not."""
        results = self.results[target]
        if not results.exist():
            return "not made yet"
        if reason := results.out_of_date():
            return f"out of date: {reason}"
        missing = (job for job in results.last_jobs if not self.is_finished(job))
        job = next(missing, None) or self.changed_input(results.folder, results.last_jobs)
        return f"{self.folder(job)} is made anew" if job else None


def load_plan(overrides: Keys, path: Path = PARAMS) -> Plan:
    """Of the chosen preset. The others are checked too, so that a slip in any is found now."""
    file = read_params(path)
    plan = Plan(file, overrides)
    for name in preset_names(file, overrides)[1:]:
        apply_preset(file, name, {})
    return plan
