"""`all`: the paper's tables and figures, the evidence for D-PAGE+, and the page."""

from dpage.experiments.jobs import Job
from dpage.experiments.paper import systems
from dpage.experiments.paper.headline import HEADLINE
from dpage.experiments.paper.planner import Setup
from dpage.experiments.paper.settings import Params
from dpage.experiments.paper.targets.runs import Run, backbone, measure, report
from dpage.experiments.target import Target, tables


def plan(params: Params) -> Job:
    runs: list[Run] = []
    for name in params.corpora:
        place = Setup.of(params, name)
        runs += measure(place, systems.real(params, backbone(place)), params.seeds)
    for name in params.synthetic:
        runs += measure(Setup.of(params, name), systems.synthetic(params), params.seeds)
    return report(params, "paper", runs)


TARGET = Target(
    plan,
    files=[
        *tables("tables", *(f"table{number:02}" for number in range(1, 13))),
        *tables("tables", "claims", "target", "evidence", "decoders", "corpora", "confusion_plus"),
        *(f"figures/figure{number}.{kind}" for number in (1, 2) for kind in ("png", "pdf")),
        *("figures/tradeoff.png", "report.html", "metrics.json", HEADLINE),
    ],
    keys=(
        "corpora",
        "synthetic",
        "depths",
        "patterns",
        "more_patterns",
        "seeds",
        "recipe",
        "contrast",
    ),
)
