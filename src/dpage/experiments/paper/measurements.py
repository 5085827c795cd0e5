"""What a study's jobs measured, as runs that can be looked up by what they are."""

import json
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

from dpage.data.prepare import GIVEN
from dpage.experiments.paper import published
from dpage.experiments.paper.identity import BEAM, DPAGE, NOISE, PLUS, SORTED_BEAM, VAE, Identity
from dpage.experiments.tables.formats import count

Record = dict[str, Any]

MEASUREMENTS = "measurements.json"

RIVALS = (BEAM, NOISE, VAE)  # the paper's baselines
# Tables list kinds in this order. None stands for all other baselines, in the order measured.
_ORDER = [NOISE, VAE, None, BEAM, SORTED_BEAM, DPAGE, PLUS]
FEWEST_ITEMS = 100  # in a test set that may decide a verdict
UNTESTED = "not tested"


@dataclass(frozen=True)
class Run:
    """One system on one corpus with one seed."""

    corpus: str
    paper: str | None  # which of the paper's corpora that is, if any
    identity: Identity
    seed: int
    metrics: Record
    model: Record  # its settings and the history of its training; empty if it has no model
    facts: Record  # all else that was written down: its samples, or its sweep

    @property
    def name(self) -> str:
        return self.identity.name

    @property
    def labels(self) -> tuple[str, str, str]:
        """Corpus, recipe and name, which most rows of a CSV file start with."""
        return self.corpus, recipe([self]), self.name

    def published(self, measure: str) -> Any:
        return published.figure(self.paper, self.identity, measure)

    def note(self, measure: str) -> str:
        return published.NOTES.get((self.paper or "", self.identity, measure), "")

    def value(self, measure: str) -> float | None:
        """One number, averaged over the decoders where each has its own."""
        value: float | list[float | None] | None = self.metrics.get(measure)
        return mean([one for one in value if one is not None]) if isinstance(value, list) else value


@dataclass(frozen=True)
class Curve:
    """One system with one seed, scored at each value of its knob."""

    identity: Identity
    seed: int
    knob: str
    chosen: float | None  # the value that the system has in the other tables
    points: list[Record]


@dataclass(frozen=True)
class Corpus:
    """One corpus with all that was scored on it, in the order measured."""

    name: str
    facts: Record
    featured: int  # the K of the tables that show just one
    runs: list[Run] = field(default_factory=list)
    curves: list[Curve] = field(default_factory=list)
    paired: list[Record] = field(default_factory=list)  # two systems' differences, for each seed

    @property
    def paper(self) -> str | None:
        return self.facts.get("paper")

    @property
    def backbone(self) -> Identity:
        """The Seq2Seq model that the Beam systems decode."""
        models = (Identity(**run.model["identity"]) for run in self.of_kind(BEAM) if run.model)
        return next(models, published.BACKBONE)

    @property
    def items(self) -> int:
        return int(self.runs[0].metrics["items"]) if self.runs else 0

    @property
    def conditions(self) -> str:
        """What decides how hard its test is, and how noisy."""
        split = self.facts["stats"]["split"]
        how = "given splits" if split == GIVEN else f"split by {split}"
        return f"{how}, {count(self.items)} test items"

    @property
    def lacks(self) -> str:
        """Why its test scores can carry no verdict, if they cannot."""
        if self.items < FEWEST_ITEMS:
            return f"only {self.items} test items, of the {FEWEST_ITEMS} that a verdict needs"
        learnt = any(run.value("bleu") for run in self.runs if run.model)
        return "" if learnt else "every model has a BLEU of 0"

    def seeds(self, *systems: Identity) -> list[Run]:
        """Each of these systems, once for each seed."""
        return [run for system in systems for run in self.runs if run.identity == system]

    def first(self, *systems: Identity) -> list[Run]:
        """The first seed of those of these systems that were measured."""
        return [run for system in systems for run in self.seeds(system)[:1]]

    def systems(self) -> list[Run]:
        """The first seed of every system."""
        return self.first(*dict.fromkeys(run.identity for run in self.runs))

    def of_kind(self, kind: str) -> list[Run]:
        """The first seed of a kind's plain systems, the smallest first."""
        return self.first(*plain(kind, (run.identity for run in self.runs)))

    def outside(self) -> list[Run]:
        """The systems whose outputs the user gave."""
        return [run for run in self.runs if run.identity.outside]

    def ks(self) -> list[int]:
        return [run.identity.k for run in self.of_kind(DPAGE) if run.identity.k]

    def with_outputs(self, k: int) -> list[Run]:
        """The first seed of every system with K outputs, each variant after its plain form."""

        def place(run: Run) -> tuple[int, bool, bool]:
            one = run.identity
            return (
                _ORDER.index(one.kind if one.kind in _ORDER else None),
                one.contrast,
                one.distinct,
            )

        found = (run for run in self.systems() if run.identity.k == k and not run.identity.top)
        return sorted(found, key=place)

    def heading(self, runs: list[Run]) -> str:
        """What a reader must know of any figure: its corpus, recipe, seeds and processor.

        Another processor rounds differently, so the same seed gives other figures there.
        """
        if not (seeds := {run.seed for run in runs if run.model}):
            return self.name
        drawn = f"seed {min(seeds)}" if len(seeds) == 1 else f"{len(seeds)} seeds"
        hardware = " and ".join(sorted({run.model["hardware"] for run in runs if run.model}))
        hardware = re.sub(r"\((R|TM)\)| (\d+-Core )?Processor| CPU", "", hardware)
        return f"{self.name}, {recipe(runs)} recipe, {drawn}, on {hardware}"


@dataclass(frozen=True)
class Study:
    preset: str
    featured: int
    corpora: list[Corpus]
    ablations: list[Record]  # each entry's name, parent and overrides

    @classmethod
    def read(cls, measurements: Record) -> "Study":
        models = {(one["corpus"], one["name"], one["seed"]): one for one in measurements["models"]}
        k = measurements["featured"]
        corpora = {name: Corpus(name, facts, k) for name, facts in measurements["corpora"].items()}
        for one in measurements["systems"]:
            corpus, seed, metrics = corpora[one["corpus"]], one["seed"], one["metrics"]
            identity = Identity(**one["identity"])
            model = models[corpus.name, one["model"], seed] if one["model"] else {}
            if (floor := metrics.get("jd_floor")) is not None:
                # Roughly the JD that a test set too large for noise would give.
                metrics = metrics | {"net_jd": max(0.0, metrics["jd"] - floor)}
            corpus.runs.append(Run(corpus.name, corpus.paper, identity, seed, metrics, model, one))
        for one in measurements.get("curves", ()):
            points = [
                {key: fmean(v) if isinstance(v, list) else v for key, v in point.items()}
                for point in one["points"]
            ]
            facts = Identity(**one["identity"]), one["seed"], one["knob"], one["chosen"]
            corpora[one["corpus"]].curves.append(Curve(*facts, points))
        for one in measurements.get("paired", ()):
            corpora[one["corpus"]].paired.append(one)
        return cls(
            measurements["preset"], k, [*corpora.values()], measurements.get("ablations", [])
        )

    @property
    def real(self) -> list[Corpus]:
        return [corpus for corpus in self.corpora if not corpus.facts["synthetic"]]

    @property
    def synthetic(self) -> list[Corpus]:
        return [corpus for corpus in self.corpora if corpus.facts["synthetic"]]


def read_measurements(folder: Path) -> Record:
    """What the stage `gather` wrote."""
    return dict(json.loads((folder / MEASUREMENTS).read_bytes()))


def as_published(name: str, measure: str, featured: int) -> Corpus:
    """One of the paper's corpora, with its systems that have this measure as if they were ours."""
    runs = [
        Run(name, name, system, 0, figures, {}, figures)
        for system, figures in published.FIGURES[name].items()
        if measure in figures
    ]
    return Corpus(name, {"paper": name}, featured, runs)


def plain(kind: str, systems: Iterable[Identity]) -> list[Identity]:
    """Those of a kind that have no option but K or their layers, the smallest first."""
    found = {system for system in systems if system == Identity(kind, system.k, system.layers)}
    return sorted(found, key=lambda system: system.k or system.layers or 0)


def paper_systems(*ks: int) -> list[Identity]:
    return [Identity(kind, k) for k in ks for kind in (*RIVALS, DPAGE)]


def recipe(runs: Iterable[Run]) -> str:
    return " and ".join(sorted({run.model["recipe"] for run in runs if run.model}))


def values(runs: list[Run], measure: str) -> list[float]:
    return [value for run in runs if (value := run.value(measure)) is not None]


def mean(values: list[float]) -> float | None:
    return fmean(values) if values else None


def spread(values: list[float]) -> float | None:
    """The sample standard deviation over seeds, which one seed does not have."""
    return stdev(values) if len(values) > 1 else None


def paired(
    runs: list[Run], rivals: list[Run], value: Callable[[Run], float | None]
) -> tuple[list[float], list[float], list[float]]:
    """Our values, the rival's and their differences, on the seeds where both have one."""
    theirs = {run.seed: value(run) for run in rivals}
    pairs = [(value(run), theirs.get(run.seed)) for run in runs]
    both = [(a, b) for a, b in pairs if a is not None and b is not None]
    return [a for a, _ in both], [b for _, b in both], [a - b for a, b in both]


def paired_interval(runs: list[Run], measure: str) -> list[float] | None:
    """The mean of the seeds' bootstrap intervals for the difference from a rival."""
    differences = [(run.metrics.get("versus") or {}).get(measure) for run in runs]
    intervals = [difference["interval"] for difference in differences if difference]
    return [fmean(ends) for ends in zip(*intervals, strict=True)] or None
