"""The commands of the workflow."""

import json
import shutil
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Context, Option

from dpage.cli.options import Overrides
from dpage.cli.output import log, warn
from dpage.errors import DpageError


def init(folder: Annotated[Path, Argument(metavar="DIR")]) -> None:
    """Lay the paper's workflow out in a folder."""
    from dpage.experiments.scaffold import lay_out

    print(lay_out(folder))


def plan(
    targets: Annotated[list[str] | None, Argument(help="Every target by default.")] = None,
    config: Overrides = None,
    brief: Annotated[bool, Option("--brief", help="Only what will run, and why.")] = False,
) -> None:
    """Show what the workflow will run, with which settings, and what prune would delete."""
    from dpage.experiments.explain import explain
    from dpage.experiments.params import overridden_values

    planned = _plan(config)
    print(*explain(planned, targets, brief), sep="\n")
    warn(*overridden_values(planned.file, planned.preset))


def job(
    context: Context,
    stage: Annotated[str, Argument(help="The name of its rule, such as train_model.")],
    out: Annotated[Path, Option(metavar="DIR", help="The folder to make.")],
    settings: Annotated[str, Option(metavar="JSON", help="As `dpage plan` shows them.")] = "{}",
    device: Literal["auto", "cpu", "cuda"] = "cpu",
    threads: Annotated[int, Option(min=1)] = 1,
    gpus: Annotated[int, Option(min=1, help="Take one of the first so many cards.")] = 1,
    jobs_per_gpu: Annotated[int, Option(min=1, help="Wait while a card has so many.")] = 1,
    exclusive: Annotated[bool, Option("--exclusive", help="Wait until it has none.")] = False,
) -> None:
    """Run one job of the workflow. Give each input as its rule does, such as --pairs DIR."""
    from dpage.experiments.catalogue import STAGES
    from dpage.experiments.gpus import Share
    from dpage.experiments.run import run_job

    if stage not in STAGES:
        raise DpageError(f"{stage} is not a stage; try {', '.join(STAGES)}")
    try:
        values = dict(json.loads(settings))
    except (ValueError, TypeError) as error:
        raise DpageError(f"--settings takes a JSON object ({error})") from None
    inputs: dict[str, list[Path]] = {}
    for word in context.args:
        if word.startswith("--"):
            folders = inputs.setdefault(word.removeprefix("--"), [])
        elif not inputs:
            raise DpageError(f"{word}: an input needs its name first, as in --pairs {word}")
        elif word:
            folders.append(Path(word))
    run_job(
        STAGES[stage], out, inputs, values, device, threads, Share(gpus, jobs_per_gpu, exclusive)
    )


def gather(out: Annotated[Path, Option(metavar="DIR")], config: Overrides = None) -> None:
    """Collect what a target's jobs measured. params.yaml says which those are."""
    from dpage.experiments.paper.steps.gather import gather_planned

    gather_planned(_plan(config), out)


def publish(
    target: str,
    jobs: Annotated[list[Path], Argument(metavar="DIR...")],
    config: Overrides = None,
) -> None:
    """Copy a target's last jobs into results/, with a manifest."""
    if not (results := _plan(config).results.get(target)):
        raise DpageError(f"{target} is not a target")
    results.publish(jobs)


def prune(
    config: Overrides = None,
    models: Annotated[bool, Option("--models", help="Delete trained models too.")] = False,
) -> None:
    """Delete the workflow's jobs that no preset names."""
    from dpage.experiments.prune import prunable

    for folder in prunable(_plan(config), models):
        shutil.rmtree(folder)
        log.info("removed %s", folder)


def snapshot(name: Annotated[str, Argument(help="A stage of dvc.yaml, or a target.")]) -> None:
    """Copy finished jobs into the folder that DVC versions."""
    from dpage.experiments import dvc

    dvc.restore()  # so that no copy that is deleted here is the only one
    dvc.take_snapshot(_plan(None), name)


def _plan(config: list[str] | None) -> Any:
    from dpage.experiments.params import parse_overrides
    from dpage.experiments.plan import load_plan

    return load_plan(parse_overrides(config))
