"""`comparison`: D-PAGE+ and the baselines at one K, over several seeds and splits."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from itertools import product
from typing import Any

from dpage.experiments.experiment import Target
from dpage.experiments.jobs import Job
from dpage.experiments.paper import systems
from dpage.experiments.paper.identity import DIVERSE_BEAM, PLUS, RERANKED_BEAM, SAMPLING, Identity
from dpage.experiments.paper.planner import Planner
from dpage.experiments.paper.settings import Params
from dpage.experiments.paper.targets.evidence import EVIDENCE_KEYS, measure_real, paired_tests
from dpage.experiments.paper.targets.runs import COMMON_KEYS, Run, figures, gather, tables


def plan(params: Params, others: object) -> list[Job]:
    runs: list[Run] = []
    paired: list[dict[str, Any]] = []
    for name, seeds in params.comparison.seeds.items():
        planner = Planner.of(params, name)
        chosen = systems.featured(params, planner.backbone_layers)
        runs += measure_real(planner, chosen, seeds, params.comparison.meaning)
        paired += paired_tests(planner, chosen, seeds)
    measurements = gather(params, "comparison", runs, curves=list(_curves(params)), paired=paired)
    return [tables(measurements), figures(measurements)]


def _curves(params: Params) -> Iterator[dict[str, Any]]:
    """On the first corpus whose test sources are unseen, or else on the first of all."""
    listed = params.comparison.seeds
    name = max(listed, key=lambda name: getattr(params.data[name], "split", "") == "sources")
    seeds = listed[name]
    planner, k = Planner.of(params, name), params.featured
    single = systems.seq2seq(planner.backbone_layers)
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
        yield facts | {"chosen": chosen, "folder": planner.curve(identity, model, knob, seed)}


KEYS = ("comparison", "contrast", "curves", "patterns")
TARGET = Target("comparison", plan, (*KEYS, *EVIDENCE_KEYS, *COMMON_KEYS))
