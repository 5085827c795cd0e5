"""`ablations`: each entry of that section beside the system that it varies."""

from dataclasses import replace
from typing import Any

from dpage.experiments.experiment import Target, Unavailable
from dpage.experiments.jobs import Job
from dpage.experiments.paper import systems
from dpage.experiments.paper.planner import Planner
from dpage.experiments.paper.settings import Ablation, Params
from dpage.experiments.paper.systems import System
from dpage.experiments.paper.targets.runs import COMMON_KEYS, Run, gather, measure, tables


def plan(params: Params, others: object) -> list[Job]:
    runs: list[Run] = []
    parents: dict[str, System] = {}
    for name in params.corpora:
        planner = Planner.of(params, name)
        # By name, since that is how an entry of params.yaml points to its parent.
        known = {
            one.name: one
            for one in systems.real(params, planner.backbone_layers)
            if not one.is_n_best
        }
        if taken := sorted(known.keys() & params.ablations.keys()):
            raise Unavailable(f"params.yaml: ablations.{taken[0]}: needs a name of its own")
        waiting, parents = dict(params.ablations), {}
        while waiting:  # an entry may vary another, wherever that one stands
            title = min(waiting, key=lambda title: waiting[title].parent not in known)
            entry = waiting.pop(title)
            known[title] = _varied(planner, known, title, entry)
            if known[title] is not known[entry.parent]:
                parents[title] = known[entry.parent]
        chosen = {
            one.identity: one for one in [*map(known.__getitem__, parents), *parents.values()]
        }
        rivals = {known[title].identity: parent for title, parent in parents.items()}
        measured = measure(planner, list(chosen.values()), params.seeds, parents=rivals)
        runs += (replace(run, timed=True) for run in measured)
    entries = [
        {"name": title, "parent": parents[title].name, "overrides": _changes(params, entry)}
        for title, entry in params.ablations.items()
        if title in parents
    ]
    return [tables(gather(params, "ablations", runs, ablations=entries))]


def _changes(params: Params, entry: Ablation) -> dict[str, Any]:
    """What the entry sets, less what `training` overrides."""
    kept = {key: value for key, value in entry.training.items() if key not in params.training}
    return kept | entry.decoding


def _varied(planner: Planner, known: dict[str, System], title: str, entry: Ablation) -> System:
    """The parent itself, if `training` overrules the entry. A warning says so."""
    where, parent = f"params.yaml: ablations.{title}", known.get(entry.parent)
    if not parent or not parent.model:
        raise Unavailable(
            f"{where}: needs a parent among "
            + ", ".join(name for name, system in known.items() if system.model)
        )
    if entry.training and not _changes(planner.params, entry):
        return parent
    model = replace(parent.model, identity=replace(parent.model.identity, ablation=title))
    if planner.training(model) == planner.training(parent.model):
        model = parent.model
    system = replace(parent, identity=replace(parent.identity, ablation=title), model=model)
    if planner.decode(system, 0) is planner.decode(parent, 0):
        raise Unavailable(f"{where}: changes nothing that {parent.name} uses on {planner.name}")
    return system


TARGET = Target("ablations", plan, ("ablations", "corpora", "seeds", "contrast", *COMMON_KEYS))
