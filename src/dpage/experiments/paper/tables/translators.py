"""Whether patterns learnt without labels turn out to be the translators of a corpus."""

from dpage.experiments.paper.measurements import Corpus, Run, Study, mean, spread
from dpage.experiments.tables.columns import MODEL, Column
from dpage.experiments.tables.formats import count, fixed, over_seeds, percent
from dpage.experiments.tables.table import Table

_MEASURES = [
    Column("accuracy", "Accuracy", percent),
    Column("chance", "Chance", percent),
    Column("nmi", "NMI", fixed),
]
_KEYS = [measure.key for measure in _MEASURES]


def translators(study: Study) -> Table:
    recovered = [(c, run) for c in study.real for run in c.runs if run.metrics.get("recovery")]
    counted = dict.fromkeys(key for corpus, run in recovered for key in _counts(corpus, run))
    table = Table(
        "Recovering the translator",
        "Each held-out pair is assigned to a pattern. Accuracy is the share that go to their "
        "translator's pattern, and chance is the same with the assignments shuffled. NMI is the "
        "normalised mutual information of patterns and translators, from 0 to 1.",
        [
            *("corpus", "recipe", MODEL, Column("seed", "Seed"), Column("pairs", "Pairs", count)),
            *_MEASURES,
            *(form % key for key in _KEYS for form in ("mean_%s", "%s_sd")),
            *counted,
        ],
    )
    for corpus in study.real:
        _add(table, corpus, list(counted))
    return table


def _add(table: Table, corpus: Corpus, counted: list[str]) -> None:
    runs, rows, means = [run for run in corpus.runs if run.metrics.get("recovery")], [], {}
    for run in runs:
        found, counts = run.metrics["recovery"], _counts(corpus, run)
        seeds = [one.metrics["recovery"] for one in corpus.seeds(run.identity)]
        each = {key: [one[key] for one in seeds] for key in _KEYS}
        means[run.identity] = {"model": run.name, **each}
        numbers = [sum(counts.values()), *(found[key] for key in _KEYS)]
        numbers += [summary(values) for values in each.values() for summary in (mean, spread)]
        rows.append(table.record(*run.labels, run.seed, *numbers, *map(counts.get, counted)))
    table.show_records(corpus.heading(runs), rows)
    if len({run.seed for run in runs}) > 1:
        title = f"{corpus.heading(runs)}: mean ± standard deviation"
        table.show_records(title, means.values(), [MODEL, *_MEASURES], summary=over_seeds)
    for run in corpus.first(*means):
        grid = run.metrics["recovery"]["counts"]
        cells = [[f"D{k}", *map(count, row)] for k, row in enumerate(grid, 1)]
        title = f"{run.name} on {corpus.heading([run])}: pairs by translator"
        table.show(title, ["Pattern", *_names(corpus, run)], cells)


def _names(corpus: Corpus, run: Run) -> list[str]:
    found, names = run.metrics["recovery"], corpus.facts["stats"].get("labels")
    labels = found.get("labels") or range(len(found["counts"][0]))
    # A label is a translator's name, or its place in the corpus's list of them.
    return [names[n] if names and isinstance(n, int) else str(n) for n in labels]


def _counts(corpus: Corpus, run: Run) -> dict[str, int]:
    """The pairs of each pattern and translator, by their column in the CSV file."""
    return {
        f"pairs_D{k}_{name}": pairs
        for k, row in enumerate(run.metrics["recovery"]["counts"], 1)
        for name, pairs in zip(_names(corpus, run), row, strict=True)
    }
