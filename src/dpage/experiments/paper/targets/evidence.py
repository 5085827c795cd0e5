"""What `all` and `comparison` add on a real corpus: outside systems, BERTScore and paired tests."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

from dpage.experiments.experiment import Unavailable
from dpage.experiments.paper import systems
from dpage.experiments.paper.planner import Planner
from dpage.experiments.paper.systems import System
from dpage.experiments.paper.targets.runs import Run, measure
from dpage.metrics.bertscore import require_bertscore

EVIDENCE_KEYS = ("outside", "paired")  # of params.yaml


def measure_real(
    planner: Planner, chosen: list[System], seeds: list[int], meaning: str | None = None
) -> Iterator[Run]:
    """The chosen systems with each seed, and the outside ones, which have no seed, once."""
    outside = systems.outside(planner.params, planner.name)
    if taken := [one.name for one in outside if one.name in _own_names(planner)]:
        raise Unavailable(f"params.yaml: outside.{taken[0]}: needs a name of its own")
    if model := planner.params.scoring.bertscore:
        require_bertscore()
    ours = measure(planner, chosen, seeds, meaning)
    for run in chain(ours, measure(planner, outside, seeds[:1], meaning)):
        if model and not run.system.is_n_best:
            job = planner.bertscore(run.system, run.seed, model)
            run = replace(run, labels={"bertscore_folder": job})
        yield run


def paired_tests(
    planner: Planner, chosen: list[System], seeds: list[int]
) -> Iterator[dict[str, Any]]:
    """For each entry of `paired` whose two systems are measured on this corpus, and each seed."""
    params = planner.params
    if not params.paired:
        return
    names = [*_own_names(planner), *params.outside]
    if unknown := [name for name in chain(*params.paired) if name not in names]:
        raise Unavailable(
            f"params.yaml: paired: {unknown[0]} is not a system; try {', '.join(names)}"
        )
    here = {one.name: one for one in chosen + systems.outside(params, planner.name)}
    for name, rival in params.paired:
        if name in here and rival in here:
            for seed in seeds if here[name].model or here[rival].model else seeds[:1]:
                job = planner.paired_test(here[name], here[rival], seed)
                facts = {"corpus": planner.name, "seed": seed, "system": name, "rival": rival}
                yield facts | {"folder": job}


def _own_names(planner: Planner) -> list[str]:
    return [one.name for one in systems.real(planner.params, planner.backbone_layers)]
