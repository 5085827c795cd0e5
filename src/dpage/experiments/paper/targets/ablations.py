"""`ablations`: each entry of that section beside the system that it varies."""

from dataclasses import replace
from typing import Any

from dpage.experiments.jobs import Job
from dpage.experiments.paper import systems
from dpage.experiments.paper.planner import Setup
from dpage.experiments.paper.settings import Ablation, Params
from dpage.experiments.paper.systems import System
from dpage.experiments.paper.targets.runs import Run, backbone, measure, report
from dpage.experiments.target import Target, Unavailable, section


def plan(params: Params) -> Job:
    runs: list[Run] = []
    parents: dict[str, System] = {}
    for name in params.corpora:
        place = Setup.of(params, name)
        # By name, since that is how an entry of params.yaml points to its parent.
        known = {one.name: one for one in systems.real(params, backbone(place)) if not one.minor}
        if taken := sorted(known.keys() & params.ablations.keys()):
            raise Unavailable(f"params.yaml: ablations.{taken[0]}: needs a name of its own")
        waiting, parents = dict(params.ablations), {}
        while waiting:  # an entry may vary another, wherever that one stands
            title = min(waiting, key=lambda title: waiting[title].parent not in known)
            entry = waiting.pop(title)
            known[title] = _varied(place, known, title, entry)
            if known[title] is not known[entry.parent]:
                parents[title] = known[entry.parent]
        chosen = {
            one.identity: one for one in [*map(known.__getitem__, parents), *parents.values()]
        }
        rivals = {known[title].identity: parent for title, parent in parents.items()}
        runs += measure(place, list(chosen.values()), params.seeds, parents=rivals)
    entries = [
        {"name": title, "parent": parents[title].name, "overrides": _changes(params, entry)}
        for title, entry in params.ablations.items()
        if title in parents
    ]
    return report(params, "ablations", runs, ablations=entries)


def _changes(params: Params, entry: Ablation) -> dict[str, Any]:
    """What the entry sets, less what `training` has the last word on."""
    kept = {key: value for key, value in entry.training.items() if key not in params.training}
    return kept | entry.decoding


def _varied(place: Setup, known: dict[str, System], title: str, entry: Ablation) -> System:
    """The parent itself, if `training` overrules the entry. A warning says so."""
    where, parent = f"params.yaml: ablations.{title}", known.get(entry.parent)
    if not parent or not parent.model:
        raise Unavailable(
            f"{where}: needs a parent among "
            + ", ".join(name for name, system in known.items() if system.model)
        )
    if entry.training and not _changes(place.params, entry):
        return parent
    model = replace(parent.model, identity=replace(parent.model.identity, ablation=title))
    if place.settings(model) == place.settings(parent.model):
        model = parent.model
    system = replace(parent, identity=replace(parent.identity, ablation=title), model=model)
    ours, theirs = place.decode(system, model, 0), place.decode(parent, parent.model, 0)
    if ours.fingerprint == theirs.fingerprint:
        raise Unavailable(f"{where}: changes nothing that {parent.name} uses on {place.name}")
    return system


TARGET = Target(
    plan,
    files=section("ablations", "ablations"),
    keys=("ablations", "corpora", "seeds", "recipe", "contrast"),
)
