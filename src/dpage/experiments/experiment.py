"""What an experiment gives the workflow: its keys of params.yaml, its stages and its targets."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import AfterValidator, Field, PositiveInt

from dpage.config.base import Config, checked
from dpage.config.settings import FineTuning
from dpage.errors import DpageError

if TYPE_CHECKING:
    from dpage.experiments.jobs import Job, Stage
    from dpage.experiments.plan import Plan

MAIN = "all"  # the target whose results go straight into results/PRESET

Name = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.+-]*$")]  # safe as a folder's name


def require(kind: type[Config], values: dict[str, Any]) -> dict[str, Any]:
    """For a section that stays a mapping, to be laid over others: check it as a `kind`."""
    try:
        checked(kind, values, "")
    except DpageError as error:
        raise ValueError(str(error)) from None
    return values


FineTuningKeys = Annotated[dict[str, Any], AfterValidator(lambda keys: require(FineTuning, keys))]


class SharedParams(Config):
    """The keys of params.yaml that all experiments share. Each adds its own in a subclass."""

    preset: Name
    device: Literal["auto", "cpu", "cuda"]
    threads: PositiveInt
    jobs_per_gpu: PositiveInt = 2  # two of the largest shipped jobs fit in 16 GiB

    def overridden(self) -> Iterator[tuple[str, str, str]]:
        """Each key that another overrides: the two keys, and where, if not everywhere."""
        return iter(())


class Unavailable(DpageError):
    """A target cannot be made under the present settings. That stops no other target."""


class NotSupplied(Unavailable):
    """A target needs files that dpage cannot fetch. Its results stay valid without them."""


@dataclass(frozen=True)
class Target:
    """What `snakemake NAME` makes."""

    name: str
    # From the params and the plan of the other targets, the jobs whose files are its results.
    plan: Callable[[Any, Plan], list[Job]]
    keys: tuple[str, ...]  # of params.yaml, to name those that have changed since it last ran


@dataclass(frozen=True)
class Experiment:
    params: type[SharedParams]
    stages: Sequence[Stage]
    targets: Sequence[Target]
