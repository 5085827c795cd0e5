"""Every folder here whose plan.py defines an `EXPERIMENT`."""

from importlib import import_module
from pathlib import Path
from typing import cast

from pydantic import create_model

from dpage.experiments.experiment import MAIN, Experiment, SharedParams

EXPERIMENTS: list[Experiment] = sorted(
    (
        import_module(f"dpage.experiments.{path.parent.name}.plan").EXPERIMENT
        for path in sorted(Path(__file__).parent.glob("*/plan.py"))
    ),
    key=lambda experiment: experiment.targets[0].name != MAIN,
)
STAGES = {stage.name: stage for experiment in EXPERIMENTS for stage in experiment.stages}
TARGETS = {target.name: target for experiment in EXPERIMENTS for target in experiment.targets}
_SECTIONS = tuple(experiment.params for experiment in EXPERIMENTS)
Params = cast(type[SharedParams], create_model("Params", __base__=_SECTIONS))  # all of params.yaml
