"""What a target is."""

from collections.abc import Callable
from dataclasses import dataclass

from dpage.errors import DpageError
from dpage.experiments.jobs import Job
from dpage.experiments.paper.settings import Params
from dpage.experiments.stages import STAGES

FORMATS = ("csv", "md", "tex")
SECTION = "section.html"  # a target's tables, as a page of their own


class Unavailable(DpageError):
    """A target cannot be made under the present settings. That stops no other target."""


class NotSupplied(Unavailable):
    """It needs files that dpage cannot fetch. To lack them outdates none of its results."""


@dataclass(frozen=True)
class Target:
    # Gives the job that writes the results, with all the others upstream of it. What that job
    # puts into its folder is published in results/PRESET.
    plan: Callable[[Params], Job]
    files: list[str]  # those of its results that are sure to come, below results/PRESET
    keys: tuple[str, ...]  # the keys of params.yaml that choose its jobs
    stages: tuple[str, ...] = tuple(STAGES)  # that its jobs may be of
    section: str | None = None  # of params.yaml, if it is not named as the target is


def tables(folder: str, *stems: str) -> list[str]:
    return [f"{folder}/{stem}.{extension}" for stem in stems for extension in FORMATS]


def section(target: str, *stems: str) -> list[str]:
    """The files that `dpage.experiments.paper.report` writes for a target other than `all`."""
    return [*tables(target, *stems), f"{target}/{SECTION}"]
