"""Jobs, whose names carry fingerprints so that a stale result never passes for a fresh one."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from dpage.experiments import manifests
from dpage.experiments.layers import Chosen
from dpage.experiments.stages import STAGES


@dataclass(frozen=True, eq=False)
class Job:
    stage: str
    label: str  # CORPUS/WHAT, for people: it is no part of the fingerprint
    arguments: dict[str, Any]  # of the stage's `run`, which gets each Job among them as a folder
    chosen: Chosen = field(default_factory=Chosen)
    decisive: dict[str, Any] | None = None  # what the fingerprint covers, if not the arguments
    files: dict[str, str] = field(default_factory=dict)  # the checksum of each user's file it reads

    @cached_property
    def fingerprint(self) -> str:
        decisive = self.arguments if self.decisive is None else self.decisive
        settings = with_jobs_as(lambda job: job.fingerprint, decisive)
        return manifests.fingerprint([self.stage, STAGES[self.stage].revision, settings])

    @property
    def name(self) -> str:
        """Its folder, below jobs/ or scratch/."""
        return f"{STAGES[self.stage].root}/{self.label}-{self.fingerprint}"

    @cached_property
    def inputs(self) -> list["Job"]:
        found: list[Job] = []
        with_jobs_as(found.append, self.arguments)
        return list(dict.fromkeys(found))


def with_jobs_as(change: Callable[[Job], Any], value: Any) -> Any:
    """A copy of nested plain data, in which each job has been changed."""
    if isinstance(value, Job):
        return change(value)
    if isinstance(value, dict):
        return {key: with_jobs_as(change, item) for key, item in value.items()}
    if isinstance(value, list):
        return [with_jobs_as(change, item) for item in value]
    return value


def upstream(last: Job) -> list[Job]:
    """All that a job rests on, each after its own inputs."""
    found: dict[Job, None] = {}

    def visit(jobs: Iterable[Job]) -> None:
        for job in jobs:
            if job not in found:
                visit(job.inputs)
                found[job] = None

    visit(last.inputs)
    return list(found)


def fingerprint_in(name: str) -> str:
    return name[-manifests.DIGITS :]
