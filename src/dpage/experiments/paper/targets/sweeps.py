"""`sweeps`: how many seeds recover the five patterns of small synthetic sets."""

from dataclasses import replace

from dpage.config.base import checked
from dpage.experiments.experiment import Target
from dpage.experiments.jobs import Job
from dpage.experiments.paper import systems
from dpage.experiments.paper.planner import Planner
from dpage.experiments.paper.settings import Params
from dpage.experiments.paper.targets.runs import COMMON_KEYS, gather, measure, tables


def plan(params: Params, others: object) -> list[Job]:
    runs = []
    for title, case in params.sweeps.cases.items():
        for task in case.tasks or params.sweeps.tasks:
            corpus = params.data[task]
            if case.shares:  # five times the sources, so that there are as many pairs
                changes = {"shares": case.shares, "train": (corpus.train or 0) * len(case.shares)}
                where = f"params.yaml: sweeps.cases.{title}"
                corpus = checked(type(corpus), corpus.model_dump() | changes, where)
            name = f"{task}-{title}" if case.shares or case.training else task
            planner = Planner(params, name, corpus, params.sweeps.training | case.training)
            ours = systems.plus(params, case.patterns)
            chosen = [ours, *[systems.dpage(case.patterns)] * case.paper_rule]
            seeds = [seed + case.seed_offset for seed in params.sweeps.seeds]
            for run in measure(planner, chosen, seeds):
                target = case.target if run.system is ours else None
                labels = {"sweep": title, "task": task, "target": target, "own": case.training}
                runs.append(replace(run, labels=labels))
    return [tables(gather(params, "sweeps", runs))]


TARGET = Target("sweeps", plan, ("sweeps", *COMMON_KEYS))
