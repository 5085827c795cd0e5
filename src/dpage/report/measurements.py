"""Looking things up in the plain JSON that a study's jobs measured."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import fmean, stdev
from typing import Any

Record = dict[str, Any]

BASELINES = ("Beam", "Noise", "VAE")


@dataclass(frozen=True)
class Corpus:
    """One corpus with all that was trained and scored on it, in the order measured."""

    name: str
    facts: Record
    models: list[Record]
    systems: list[Record]

    @property
    def paper(self) -> str | None:
        """Which of the paper's corpora this is, if any."""
        name: str | None = self.facts.get("paper")
        return name

    def runs(self, name: str) -> list[Record]:
        """A system, once for each seed."""
        return [system for system in self.systems if system["name"] == name]

    def first_systems(self) -> dict[str, Record]:
        return _first_by_name(self.systems)

    def first_models(self) -> dict[str, Record]:
        return _first_by_name(self.models)

    def named(self, names: Iterable[str]) -> list[Record]:
        """The first seed of those of these systems that were measured."""
        first = self.first_systems()
        return [first[name] for name in names if name in first]

    def model_of(self, system: Record) -> Record | None:
        key = system["model"], system["seed"]
        return next((model for model in self.models if (model["name"], model["seed"]) == key), None)

    def ks(self) -> list[int]:
        return numbered(self.first_systems(), "D-PAGE-")

    def backbone(self) -> str:
        """The Seq2Seq model that the Beam systems decode."""
        beams = (system for system in self.systems if system["name"].startswith("Beam-"))
        return next((system["model"] for system in beams), "Seq2Seq-L2")

    def recipe(self, systems: Iterable[Record]) -> str:
        return recipe(model for system in systems if (model := self.model_of(system)))

    def heading(self, systems: list[Record]) -> str:
        """What a reader must know of any figure: its corpus, recipe and seeds."""
        trained = [system for system in systems if system["model"]]
        return heading(self.name, self.recipe(trained), trained)


@dataclass(frozen=True)
class Study:
    preset: str
    featured: int
    corpora: list[Corpus]

    @classmethod
    def read(cls, measurements: Record) -> "Study":
        corpora = [
            Corpus(
                name,
                facts,
                [model for model in measurements["models"] if model["corpus"] == name],
                [system for system in measurements["systems"] if system["corpus"] == name],
            )
            for name, facts in measurements["corpora"].items()
        ]
        return cls(measurements["preset"], measurements.get("featured", 4), corpora)

    @property
    def real(self) -> list[Corpus]:
        return [corpus for corpus in self.corpora if not corpus.facts["synthetic"]]

    @property
    def synthetic(self) -> list[Corpus]:
        return [corpus for corpus in self.corpora if corpus.facts["synthetic"]]


def _first_by_name(records: list[Record]) -> dict[str, Record]:
    first: dict[str, Record] = {}
    for record in records:
        first.setdefault(record["name"], record)
    return first


def numbered(names: Iterable[str], prefix: str) -> list[int]:
    """The numbers, ascending, of the names that are just `prefix` and a number."""
    matches = (re.fullmatch(re.escape(prefix) + r"(\d+)", name) for name in names)
    return sorted({int(match[1]) for match in matches if match})


def paper_systems(k: int) -> list[str]:
    return [f"{family}-{k}" for family in (*BASELINES, "D-PAGE")]


def all_systems(k: int) -> list[str]:
    """Every system with K outputs, each variant after the one that it varies."""
    baselines = [f"{family}-{k}" for family in ("Noise", "VAE", "Sampling", "DiverseBeam")]
    searches = [f"Beam-{k}", f"D-PAGE-{k}", f"D-PAGE+{k}"]
    both = [name + option for name in searches for option in ("", " distinct")]
    return [*baselines, *both[:2], f"SortedBeam-{k} distinct", *both[2:]]


def recipe(models: Iterable[Record]) -> str:
    return " and ".join(sorted({model["recipe"] for model in models}))


def heading(corpus: str, recipe: str, runs: list[Record]) -> str:
    parts = [corpus, f"{recipe} recipe"] if recipe else [corpus]
    seeds = {run["seed"] for run in runs}
    if seeds:
        parts.append(f"seed {runs[0]['seed']}" if len(seeds) == 1 else f"{len(seeds)} seeds")
    return ", ".join(parts)


def score(system: Record, measure: str) -> float | None:
    """One run's value, averaged over its decoders where each has its own."""
    value: float | list[float] | None = system["metrics"].get(measure)
    return fmean(value) if isinstance(value, list) else value


def scores(runs: list[Record], measure: str) -> list[float]:
    return [value for run in runs if (value := score(run, measure)) is not None]


def mean(runs: list[Record], measure: str) -> float | None:
    values = scores(runs, measure)
    return fmean(values) if values else None


def net_jd(metrics: Record) -> float | None:
    """JD less its floor: roughly what a test set too large for noise would give."""
    floor = metrics.get("jd_floor")
    return None if floor is None else max(0.0, float(metrics["jd"] - floor))


def paired_interval(runs: list[Record], measure: str) -> list[float] | None:
    """The mean of the seeds' bootstrap intervals for the difference from a rival."""
    differences = [(run["metrics"].get("versus") or {}).get(measure) for run in runs]
    intervals = [difference["interval"] for difference in differences if difference]
    return [fmean(ends) for ends in zip(*intervals, strict=True)] or None


def spread(runs: list[Record], measure: str) -> float | None:
    """The sample standard deviation over seeds, which one seed does not have."""
    values = scores(runs, measure)
    return stdev(values) if len(values) > 1 else None
