"""`comparison`: D-PAGE+ and the baselines at one K, over several seeds and splits."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from itertools import product
from typing import Any

from dpage.experiments.jobs import Job
from dpage.experiments.paper import systems
from dpage.experiments.paper.identity import DIVERSE_BEAM, PLUS, RERANKED_BEAM, SAMPLING, Identity
from dpage.experiments.paper.planner import Setup
from dpage.experiments.paper.settings import Params
from dpage.experiments.paper.targets.runs import Run, backbone, measure, report
from dpage.experiments.target import Target, section


def plan(params: Params) -> Job:
    runs: list[Run] = []
    for name, seeds in params.comparison.seeds.items():
        place = Setup.of(params, name)
        chosen = systems.featured(params, backbone(place))
        runs += measure(place, chosen, seeds, params.comparison.meaning)
    return report(params, "comparison", runs, curves=list(_curves(params)))


def _curves(params: Params) -> Iterator[dict[str, Any]]:
    """On the first corpus whose test sources are unseen, or else on the first of all."""
    listed = params.comparison.seeds
    name = max(listed, key=lambda name: getattr(params.data[name], "split", "") == "sources")
    seeds = listed[name]
    place, k = Setup.of(params, name), params.featured
    single = systems.seq2seq(backbone(place))
    ways = [
        (Identity(SAMPLING, k), single, "temperature"),
        (Identity(DIVERSE_BEAM, k), single, "diversity"),
        (Identity(RERANKED_BEAM, k), single, "overlap"),
        *(
            (replace(system.identity, contrast=True), system.model, "contrast")
            for system in (systems.dpage(k), systems.plus(params, k))
            if system.model
        ),
    ]
    for seed, (identity, model, knob) in product(seeds, ways):
        facts = {"corpus": name, "seed": seed, "identity": asdict(identity), "knob": knob}
        chosen = params.contrast if identity.kind == PLUS else None
        yield facts | {"chosen": chosen, "folder": place.curve(identity, model, knob, seed)}


TARGET = Target(
    plan,
    files=[
        *section("comparison", "evidence", "target", "aims", "curves", "decoders", "corpora"),
        "comparison/curves.png",
        "comparison/tradeoff.png",
    ],
    keys=("comparison", "contrast", "curves", "patterns", "recipe"),
)
