"""Jobs, whose names carry fingerprints so that a stale result never passes for a fresh one."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Literal

from dpage.experiments import manifests
from dpage.files import checksum, reading

CHECKSUMS = (
    "checksums"  # among a job's settings: the SHA-256 that each file of the user's must have
)


@dataclass(frozen=True)
class Stage:
    """A kind of job. `rule NAME` runs it as `dpage job NAME`."""

    name: str
    function: str  # "module:function" below dpage.experiments, called as (out, **arguments)
    folder: str  # below jobs/
    # Raise it when an edit of the code changes the stage's results. Its jobs, and all that follow
    # from them, then get new fingerprints and run again.
    revision: int = 1
    phase: Literal["prepare", "train", "evaluate"] = "evaluate"  # of dvc.yaml, which versions it
    in_parts: bool = False  # it saves its work as it goes, through `product.in_parts`
    on_demand: bool = False  # runs only when another job needs it, so it may be deleted
    hashed_as: str | None = None  # stands for `name` in fingerprints

    @property
    def trains(self) -> bool:
        return self.phase == "train"

    @property
    def resumes(self) -> bool:
        """Whether a stopped job goes on from what it left in scratch/."""
        return self.trains or self.in_parts


@dataclass(frozen=True, eq=False)
class Job:
    stage: Stage
    label: str  # CORPUS/WHAT, for people: it is no part of the fingerprint
    # Of the stage's function. Those that hold jobs are its inputs, and the rest its settings.
    arguments: dict[str, Any]
    cache_key: dict[str, Any] | None = None  # what the fingerprint covers, if not the arguments
    checksums: dict[str, str] = field(default_factory=dict)  # of the user's files that it reads

    @cached_property
    def fingerprint(self) -> str:
        key = self.arguments if self.cache_key is None else self.cache_key
        stage, plain = self.stage, with_jobs_as(lambda job: job.fingerprint, key)
        return manifests.fingerprint([stage.hashed_as or stage.name, stage.revision, plain])

    @property
    def name(self) -> str:
        """Its folder, below jobs/."""
        return f"{self.stage.folder}/{self.label}-{self.fingerprint}"

    @cached_property
    def inputs(self) -> list["Job"]:
        return jobs_in(self.arguments)

    @property
    def settings(self) -> dict[str, Any]:
        own = {key: value for key, value in self.arguments.items() if not jobs_in(value)}
        return own | ({CHECKSUMS: self.checksums} if self.checksums else {})


def with_jobs_as(change: Callable[[Job], Any], value: Any) -> Any:
    """A copy of nested lists and dicts, in which `change` has replaced each job."""
    if isinstance(value, Job):
        return change(value)
    if isinstance(value, dict):
        return {key: with_jobs_as(change, item) for key, item in value.items()}
    if isinstance(value, list):
        return [with_jobs_as(change, item) for item in value]
    return value


def jobs_in(value: Any) -> list[Job]:
    found: list[Job] = []
    with_jobs_as(found.append, value)
    return list(dict.fromkeys(found))


def with_upstream(last: Iterable[Job]) -> list[Job]:
    """These jobs and all that they rest on, each after its own inputs."""
    found: dict[Job, None] = {}

    def visit(jobs: Iterable[Job]) -> None:
        for job in jobs:
            if job not in found:
                visit(job.inputs)
                found[job] = None

    visit(last)
    return list(found)


def checksums(paths: Iterable[Path]) -> dict[str, str]:
    """For `Job.checksums`. Several targets ask about one large file, so it is read once."""
    found = {}
    for path in paths:
        with reading(path):
            status = path.stat()
        found[path.as_posix()] = _checksum(path.resolve(), status.st_mtime_ns, status.st_size)
    return found


@cache
def _checksum(path: Path, modified: int, size: int) -> str:
    return checksum(path)
