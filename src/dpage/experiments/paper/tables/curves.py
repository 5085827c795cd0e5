"""Fidelity against diversity, as each way of getting K outputs has its own knob turned."""

from statistics import fmean

from dpage.experiments.paper.identity import Identity
from dpage.experiments.paper.measurements import Corpus, Curve, Record
from dpage.experiments.paper.tables.per_corpus import per_corpus
from dpage.experiments.tables.columns import MEASURES, SYSTEM, Column
from dpage.experiments.tables.formats import count, percent
from dpage.experiments.tables.table import Table

_MEASURES = [
    *(MEASURES[key] for key in ("bleu", "ibleu", "pairwise_bleu")),
    Column("agreement", "Equal outputs", percent),
    Column("cut_or_padded", "Cut or padded", percent),
]
_KNOB = [Column("knob", "Knob"), Column("value", "Value", "{:g}".format)]


def by_system(corpus: Corpus) -> dict[Identity, list[Curve]]:
    """Each system's curve on every seed."""
    found: dict[Identity, list[Curve]] = {}
    for curve in corpus.curves:
        found.setdefault(curve.identity, []).append(curve)
    return found


def averaged(seeds: list[Curve]) -> list[Record]:
    """The points of one system's curve, with each measure's mean over the seeds."""
    keys = [measure.key for measure in _MEASURES]
    return [
        same[0] | {key: fmean(point[key] for point in same) for key in keys}
        for same in zip(*(curve.points for curve in seeds), strict=True)
    ]


def heading(corpus: Corpus) -> str:
    items = count(corpus.curves[0].points[0]["items"])
    return f"{corpus.heading(corpus.runs)}: the first {items} test items"


@per_corpus(
    "Each system as its knob is turned",
    "Sampling and DiverseBeam are as published. The others get the same help: as many "
    "candidates, no copy of the source, and the same charges for cutting and for a change of "
    "length. RerankedBeam picks {k} texts from one wide beam, and charges each for its overlap in "
    "words with those picked before. With contrast, each pattern picks alone from its own beam.",
    [
        "corpus",
        SYSTEM,
        "seed",
        "items",
        *_KNOB,
        *_MEASURES,
        *(f"mean_{measure.key}" for measure in _MEASURES),
    ],
    note="Means over seeds; the CSV file has each.",
)
def curves(table: Table, corpus: Corpus) -> None:
    rows = []
    for system, seeds in by_system(corpus).items():
        means = averaged(seeds)
        for curve in seeds:
            for point, mean in zip(curve.points, means, strict=True):
                labels = corpus.name, system.name, curve.seed, point["items"], curve.knob
                found = [each[one.key] for each in (point, mean) for one in _MEASURES]
                table.record(*labels, point["value"], *found)
        rows += [{"system": system.name, "knob": seeds[0].knob} | one for one in means]
    if rows:
        table.show_records(heading(corpus), rows, [SYSTEM, *_KNOB, *_MEASURES], "ll")
