"""What the targets that measure systems share: their runs, and the jobs that report on them."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field
from typing import Any

from dpage.config.settings import HARMLESS, Training
from dpage.experiments.jobs import Job
from dpage.experiments.paper import stages, systems
from dpage.experiments.paper.identity import Identity
from dpage.experiments.paper.planner import Planner
from dpage.experiments.paper.settings import Params
from dpage.experiments.paper.systems import System

# The keys of params.yaml that bear on the jobs of every target here.
COMMON_KEYS = ("recipe", "recipes", "sizes", "plus", "training", "decoding", "scoring", "data")


@dataclass(frozen=True)
class Run:
    """One system measured on one corpus with one seed."""

    planner: Planner
    system: System
    seed: int
    scores: Job
    labels: dict[str, Any] = field(default_factory=dict)
    timed: bool = False  # whether a table shows its model's training time


def measure(
    planner: Planner,
    chosen: list[System],
    seeds: list[int],
    meaning: str | None = None,
    parents: dict[Identity, System] | None = None,
) -> Iterator[Run]:
    known = {system.identity: system for system in chosen}
    rivals = {one.identity: known[one.rival] for one in chosen if one.rival and one.rival in known}
    rivals |= parents or {}
    for seed in seeds:
        for system in chosen:
            rival = rivals.get(system.identity)
            yield Run(planner, system, seed, planner.score(system, seed, rival, meaning))


def gather(params: Params, target: str, runs: Iterable[Run], **more: Any) -> Job:
    """The job that collects the runs' measurements, and `more`, in one file."""
    corpora, models, times, measured = {}, {}, {}, []
    for run in runs:
        planner, model = run.planner, run.system.model
        common = {"corpus": planner.name, "seed": run.seed}
        if planner.name not in corpora:
            corpora[planner.name] = _corpus_facts(planner)
        if model:
            trained = planner.train(model, run.seed)
            facts = {"recipe": params.recipe, "folder": trained}
            models[trained.name] = common | _identified(model.identity) | facts
            if run.timed:
                times[trained.name] = {"model": trained, "folder": planner.time(model, run.seed)}
        names = _identified(run.system.identity) | {"model": model.name if model else ""}
        measured.append(common | names | run.labels | {"folder": run.scores})
    arguments = {
        "target": target,
        "preset": params.preset,
        "featured": params.featured,
        "corpora": corpora,
        "models": list(models.values()),
        "times": list(times.values()),
        "systems": measured,
    }
    return Job(stages.GATHER, f"{params.preset}/{target}", arguments | more)


def tables(measurements: Job) -> Job:
    return Job(stages.TABLES, measurements.label, {"measurements": measurements})


def figures(measurements: Job) -> Job:
    return Job(stages.FIGURES, measurements.label, {"measurements": measurements})


def _identified(identity: Identity) -> dict[str, Any]:
    return {"name": identity.name, "identity": asdict(identity)}


def _corpus_facts(planner: Planner) -> dict[str, Any]:
    corpus = planner.corpus
    kind = getattr(corpus, "corpus", corpus.kind).replace("wikianswers", "paralex")
    in_paper = kind in ("ppdb", "paralex", "syn-sub", "syn-scale")
    sizing = ("train", "test", "split", "common_words", "min_length", "max_length", "shares")
    fields = type(corpus).model_fields
    full = all(getattr(corpus, key) == fields[key].default for key in sizing if key in fields)
    settings = planner.training(systems.BACKBONE, Training().seed)
    as_published = settings.model_dump(exclude=HARMLESS) == Training().model_dump(exclude=HARMLESS)
    return {
        "kind": corpus.kind,
        "synthetic": corpus.synthetic,
        "paper": kind if in_paper else None,
        "paper_scale": in_paper and full and as_published,
        "folder": planner.split,
    }
