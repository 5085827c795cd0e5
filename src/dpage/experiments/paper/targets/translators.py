"""`translators`: whether patterns learnt without labels are a corpus's true ones."""

from dpage.experiments.experiment import Target
from dpage.experiments.jobs import Job
from dpage.experiments.paper import systems
from dpage.experiments.paper.planner import Planner
from dpage.experiments.paper.settings import Params
from dpage.experiments.paper.targets.runs import COMMON_KEYS, Run, gather, tables


def plan(params: Params, others: object) -> list[Job]:
    name = params.translators.corpus
    corpus = params.data[name]
    planner = Planner(params, name, corpus, params.translators.training)
    k = len(corpus.translations) if corpus.kind == "bible" else systems.SYNTHETIC_PATTERNS
    runs = [
        Run(planner, system, seed, planner.recover(system.model, seed))
        for seed in params.translators.seeds
        for system in (systems.dpage(k), systems.plus(params, k))
        if system.model
    ]
    return [tables(gather(params, "translators", runs))]


TARGET = Target("translators", plan, ("translators", *COMMON_KEYS))
