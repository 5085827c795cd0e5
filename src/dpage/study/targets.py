"""The workflow's targets: which systems each one measures, on which corpora and seeds."""

from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from dpage.config.base import checked
from dpage.config.identity import Identity
from dpage.config.settings import HARMLESS, Training
from dpage.config.study import Ablation, Params
from dpage.errors import DpageError
from dpage.study import fingerprint, systems
from dpage.study.jobs import Job, Setup
from dpage.study.systems import System, Variant

FORMATS = ("csv", "md", "tex")
SECTION = "section.html"  # a target's tables, for report.html to take in


class MissingParent(DpageError):
    """An ablation has no system to vary under the present settings, or does not differ from it."""


@dataclass(frozen=True)
class Run:
    """One system measured on one corpus with one seed."""

    setup: Setup
    system: System
    seed: int
    scores: Job
    labels: dict[str, Any] = field(default_factory=dict)


def setup(params: Params, name: str) -> Setup:
    corpus = params.data[name]
    sizes = params.sizes.synthetic if corpus.synthetic else params.sizes.real
    return Setup(params, name, corpus, sizes)


def backbone(place: Setup) -> int:
    return place.settings(systems.BACKBONE).layers


def measure(
    place: Setup,
    chosen: list[System],
    seeds: list[int],
    meaning: str | None = None,
    parents: dict[Identity, System] | None = None,
) -> Iterator[Run]:
    rivals = {one.identity: two for one in chosen for two in chosen if one.rival == two.identity}
    rivals |= parents or {}
    for seed in seeds:
        for system in chosen:
            rival = rivals.get(system.identity)
            yield Run(place, system, seed, place.score(system, seed, rival, meaning))


def paper(params: Params) -> Iterator[Run]:
    for name in params.corpora:
        place = setup(params, name)
        yield from measure(place, systems.real(params, backbone(place)), params.seeds)
    for name in params.synthetic:
        yield from measure(setup(params, name), systems.synthetic(params), params.seeds)


def comparison(params: Params) -> Iterator[Run]:
    for name, seeds in params.comparison.seeds.items():
        place = setup(params, name)
        chosen = systems.featured(params, backbone(place))
        yield from measure(place, chosen, seeds, params.comparison.meaning)


def ablations(params: Params) -> Iterator[Run]:
    for name in params.corpora:
        place = setup(params, name)
        # By name, since that is how an entry of params.yaml points to its parent.
        known = {one.name: one for one in systems.real(params, backbone(place)) if not one.minor}
        waiting, varied, parents = dict(params.ablations), [], {}
        while waiting:  # an entry may vary another, wherever that one stands
            title = min(waiting, key=lambda title: waiting[title].parent not in known)
            entry = waiting.pop(title)
            known[title] = _varied(place, known, title, entry)
            varied.append(known[title])
            parents[known[title].identity] = known[entry.parent]
        chosen = {one.identity: one for one in [*varied, *parents.values()]}
        yield from measure(place, list(chosen.values()), params.seeds, parents=parents)


def _varied(place: Setup, known: dict[str, System], title: str, entry: Ablation) -> System:
    where, parent = f"params.yaml: ablations.{title}", known.get(entry.parent)
    if title in known or not parent or not parent.model:
        raise MissingParent(
            f"{where}: needs a name of its own, and a parent among "
            + ", ".join(name for name, system in known.items() if system.model)
        )
    training = {**parent.model.training, **entry.training}
    model = Variant(replace(parent.model.identity, ablation=title), training)
    if place.settings(model) == place.settings(parent.model):
        model = parent.model
    identity, decoding = (
        replace(parent.identity, ablation=title),
        {**parent.decoding, **entry.decoding},
    )
    system = replace(parent, identity=identity, model=model, decoding=decoding)
    if place.decode(system, model, 0) == place.decode(parent, parent.model, 0):
        raise MissingParent(f"{where}: changes nothing that {parent.name} uses on {place.name}")
    return system


def sweeps(params: Params) -> Iterator[Run]:
    for title, case in params.sweeps.cases.items():
        for task in case.tasks or params.sweeps.tasks:
            corpus: Any = params.data[task]
            name = task
            if case.shares:  # five times the sources, so that there are as many pairs
                changes = {"shares": case.shares, "train": corpus.train * len(case.shares)}
                corpus = checked(type(corpus), corpus.model_dump() | changes, f"sweeps: {title}")
                name = f"{task}-{title}"
            place = Setup(params, name, corpus, params.sweeps.training)
            ours = systems.plus(params, case.patterns)
            chosen = [ours, *[systems.dpage(case.patterns)] * case.paper_rule]
            for run in measure(place, chosen, params.sweeps.seeds):
                target = case.target if run.system is ours else None
                yield replace(run, labels={"sweep": title, "task": task, "target": target})


def translators(params: Params) -> Iterator[Run]:
    name = params.translators.corpus
    corpus: Any = params.data[name]
    place, k = Setup(params, name, corpus, params.translators.training), len(corpus.translations)
    for seed in params.translators.seeds:
        for system in (systems.dpage(k), systems.plus(params, k)):
            assert system.model
            yield Run(place, system, seed, place.recover(system.model, seed))


def _tables(*stems: str) -> list[str]:
    return [f"{stem}.{extension}" for stem in stems for extension in FORMATS]


def _folder(target: str, *stems: str) -> list[str]:
    return [f"{target}/{name}" for name in (*_tables(*stems), SECTION)]


# Each target's runs, and the files under results/PRESET that are sure to come of them.
TARGETS: dict[str, tuple[Callable[[Params], Iterator[Run]], list[str]]] = {
    "paper": (
        paper,
        [
            *_tables(*(f"tables/table{number:02}" for number in range(1, 13))),
            *(f"figures/figure{number}.{kind}" for number in (1, 2) for kind in ("png", "pdf")),
            *("figures/tradeoff.png", "report.html", "metrics.json"),
        ],
    ),
    "comparison": (comparison, _folder("comparison", "evidence", "target")),
    "ablations": (ablations, _folder("ablations", "ablations")),
    "sweeps": (sweeps, _folder("sweeps", "sweeps")),
    "translators": (translators, _folder("translators", "translators")),
}


def report(params: Params, target: str) -> Job:
    """The job that writes a target's results, with all the others upstream of it."""
    corpora, models, measured, inputs = {}, {}, [], []
    for run in TARGETS[target][0](params):
        place, model = run.setup, run.system.model
        common = {"corpus": place.name, "seed": run.seed}
        corpora[place.name] = _corpus_facts(place)
        inputs += [place.data(), run.scores]
        if model:
            inputs.append(trained := place.train(model, run.seed))
            facts = {"recipe": params.recipe, "folder": trained.folder}
            models[trained.folder] = common | _identified(model.identity) | facts
        facts = _identified(run.system.identity) | {"model": model.name if model else ""}
        measured.append(common | facts | run.labels | {"folder": run.scores.folder})
    arguments = {
        "target": target,
        "preset": params.preset,
        "featured": params.featured,
        "corpora": corpora,
        "models": list(models.values()),
        "systems": measured,
        "ablations": [
            {"name": name, "parent": entry.parent, "overrides": entry.training | entry.decoding}
            for name, entry in params.ablations.items()
            if target == "ablations"
        ],
    }
    unique = tuple({job.folder: job for job in inputs}.values())
    return Job("report", f"results/{params.preset}", arguments, unique, fingerprint.code("report"))


def _identified(identity: Identity) -> dict[str, Any]:
    return {"name": identity.name, "identity": asdict(identity)}


def _corpus_facts(place: Setup) -> dict[str, Any]:
    corpus = place.corpus
    kind = getattr(corpus, "corpus", corpus.kind).replace("wikianswers", "paralex")
    in_paper = kind in ("ppdb", "paralex", "syn-sub", "syn-scale")
    sizing = ("train", "test", "split", "common_words", "min_length", "max_length", "shares")
    fields = type(corpus).model_fields
    full = all(getattr(corpus, key) == fields[key].default for key in sizing if key in fields)
    settings = place.settings(systems.BACKBONE, Training().seed)
    as_published = settings.model_dump(exclude=HARMLESS) == Training().model_dump(exclude=HARMLESS)
    return {
        "kind": corpus.kind,
        "synthetic": corpus.synthetic,
        "paper": kind if in_paper else None,
        "paper_scale": in_paper and full and as_published,
        "folder": place.data().folder,
    }
