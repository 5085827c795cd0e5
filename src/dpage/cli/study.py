"""The commands of the workflow."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from dpage.cli.options import Overrides
from dpage.cli.output import warn


def init(
    folder: Annotated[Path, Argument(metavar="DIR")],
    upgrade: Annotated[bool, Option("--upgrade", help="Renew all but params.yaml.")] = False,
) -> None:
    """Lay the paper's workflow out in a folder."""
    from dpage.experiments.scaffold import lay_out

    print(lay_out(folder, upgrade))


def plan(
    targets: Annotated[list[str] | None, Argument(help="Every target by default.")] = None,
    config: Overrides = None,
    brief: Annotated[bool, Option("--brief", help="Only what will run, and why.")] = False,
) -> None:
    """Show each job's settings and their sources, what will run, and what prune would delete."""
    from dpage.experiments.explain import explain
    from dpage.experiments.no_effect import no_effect
    from dpage.experiments.params import parse_overrides
    from dpage.experiments.plan import load_plan

    planned = load_plan(parse_overrides(config))
    print(*explain(planned, targets, brief), sep="\n")
    warn(*no_effect(planned))


def job(spec: Annotated[Path, Argument(help="A file of scratch/jobs/.")]) -> None:
    """Run one job of the workflow. Every Snakemake rule calls this."""
    from dpage.experiments.run import run_job

    run_job(spec)


def prune(config: Overrides = None) -> None:
    """Delete the jobs that no preset names. `snakemake prune` calls this."""
    from dpage.experiments import prune
    from dpage.experiments.params import parse_overrides
    from dpage.experiments.plan import load_plan

    prune.prune(load_plan(parse_overrides(config)))


def snapshot(phase: Annotated[str, Argument(help="prepare, train or evaluate.")]) -> None:
    """Copy a phase's finished jobs into the folder that DVC versions. dvc.yaml calls this."""
    from dpage.experiments.dvc import take_snapshot
    from dpage.experiments.plan import load_plan

    take_snapshot(load_plan({}), phase)
