"""`translators`: whether patterns learnt without labels are a corpus's true ones."""

from dpage.experiments.jobs import Job
from dpage.experiments.paper import systems
from dpage.experiments.paper.planner import Setup
from dpage.experiments.paper.settings import Params
from dpage.experiments.paper.targets.runs import Run, report
from dpage.experiments.target import Target, section


def plan(params: Params) -> Job:
    name = params.translators.corpus
    place = Setup(params, name, name, ("translators.training", params.translators.training))
    corpus = place.corpus
    k = len(corpus.translations) if corpus.kind == "bible" else systems.SYNTHETIC_PATTERNS
    runs = [
        Run(place, system, seed, place.recover(system.model, seed))
        for seed in params.translators.seeds
        for system in (systems.dpage(k), systems.plus(params, k))
        if system.model
    ]
    return report(params, "translators", runs)


TARGET = Target(plan, files=section("translators", "translators"), keys=("translators", "recipe"))
