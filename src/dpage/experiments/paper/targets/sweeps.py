"""`sweeps`: how many seeds recover the five patterns of small synthetic sets."""

from dataclasses import replace

from dpage.experiments.jobs import Job
from dpage.experiments.paper import systems
from dpage.experiments.paper.planner import Setup
from dpage.experiments.paper.settings import Params
from dpage.experiments.paper.targets.runs import measure, report
from dpage.experiments.target import Target, section


def plan(params: Params) -> Job:
    runs, sizes = [], ("sweeps.training", params.sweeps.training)
    for title, case in params.sweeps.cases.items():
        own = f"sweeps.cases.{title}.training", case.training
        for task in case.tasks or params.sweeps.tasks:
            place = Setup(params, task, task, sizes)
            if case.shares:  # five times the sources, so that there are as many pairs
                sources = (place.corpus.train or 0) * len(case.shares)
                changes = f"sweeps.cases.{title}", {"shares": case.shares, "train": sources}
                place = Setup(params, f"{task}-{title}", task, sizes, changes)
            if case.training:
                place = replace(place, name=f"{task}-{title}", retrained=own)
            ours = systems.plus(params, case.patterns)
            chosen = [ours, *[systems.dpage(case.patterns)] * case.paper_rule]
            seeds = [seed + case.seed_offset for seed in params.sweeps.seeds]
            for run in measure(place, chosen, seeds):
                target = case.target if run.system is ours else None
                labels = {"sweep": title, "task": task, "target": target, "own": case.training}
                runs.append(replace(run, labels=labels))
    return report(params, "sweeps", runs)


TARGET = Target(plan, files=section("sweeps", "sweeps"), keys=("sweeps", "recipe"))
