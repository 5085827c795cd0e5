"""`comparison`: D-PAGE+ and the baselines at one K, over several seeds and splits."""

from dpage.config.study import Params
from dpage.study import systems
from dpage.study.jobs import Job
from dpage.study.setup import Setup
from dpage.study.targets.runs import Run, backbone, measure, report
from dpage.study.targets.target import Target, section


def plan(params: Params) -> Job:
    runs: list[Run] = []
    for name, seeds in params.comparison.seeds.items():
        place = Setup.of(params, name)
        chosen = systems.featured(params, backbone(place))
        runs += measure(place, chosen, seeds, params.comparison.meaning)
    return report(params, "comparison", runs)


TARGET = Target(
    plan,
    files=[
        *section("comparison", "evidence", "target", "decoders", "corpora"),
        "comparison/tradeoff.png",
    ],
    keys=("comparison", "patterns", "recipe"),
)
