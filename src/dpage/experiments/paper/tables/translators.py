"""Whether patterns learnt without labels turn out to be the translators of a corpus."""

from dpage.experiments.paper.measurements import Corpus
from dpage.experiments.paper.tables.per_corpus import per_corpus
from dpage.experiments.tables.columns import MODEL, Column
from dpage.experiments.tables.formats import count, fixed, over_seeds, percent
from dpage.experiments.tables.table import Table

_MEASURES = [
    Column("accuracy", "Accuracy", percent),
    Column("chance", "Chance", percent),
    Column("nmi", "NMI", fixed),
]


@per_corpus(
    "Recovering the translator",
    "Each held-out pair is assigned to a pattern. Accuracy is the share that go to their "
    "translator's pattern, and chance is the same with the assignments shuffled. NMI is the "
    "normalised mutual information of patterns and translators, from 0 to 1.",
    [
        "corpus",
        "recipe",
        MODEL,
        Column("seed", "Seed"),
        Column("pairs", "Pairs", count),
        *_MEASURES,
    ],
)
def translators(table: Table, corpus: Corpus) -> None:
    keys = [measure.key for measure in _MEASURES]
    runs, rows = [run for run in corpus.runs if run.metrics.get("recovery")], []
    for run in runs:
        found = run.metrics["recovery"]
        pairs = sum(map(sum, found["counts"]))
        rows.append(table.record(*run.labels, run.seed, pairs, *(found[key] for key in keys)))
    table.show_records(corpus.heading(runs), rows)
    firsts = corpus.first(*dict.fromkeys(run.identity for run in runs))
    if len({run.seed for run in runs}) > 1:
        means = []
        for first in firsts:
            seeds = [run.metrics["recovery"] for run in corpus.seeds(first.identity)]
            means.append({"model": first.name, **{k: [one[k] for one in seeds] for k in keys}})
        title = f"{corpus.heading(runs)}: mean ± standard deviation"
        table.show_records(title, means, [MODEL, *_MEASURES], summary=over_seeds)
    for run in firsts:
        found, names = run.metrics["recovery"], corpus.facts["stats"].get("labels")
        labels = found.get("labels") or range(len(found["counts"][0]))
        # A label is a translator's name, or its place in the corpus's list of them.
        header = [names[n] if names and isinstance(n, int) else str(n) for n in labels]
        counts = [[f"D{k}", *map(count, row)] for k, row in enumerate(found["counts"], 1)]
        title = f"{run.name} on {corpus.heading([run])}: pairs by translator"
        table.show(title, ["Pattern", *header], counts)
