"""Whether patterns learnt without labels turn out to be the translators of a corpus."""

from collections.abc import Callable

from dpage.report.formats import count, fixed, over_seeds, percent
from dpage.report.measurements import Corpus, Record, Study
from dpage.report.table import Panel, Table


def translators(study: Study) -> Table:
    table = Table(
        "Recovering the translator",
        "Each held-out pair is assigned to a pattern. Accuracy is the share that go to their "
        "translator's pattern, and chance is the same with the assignments shuffled. NMI is the "
        "normalised mutual information of patterns and translators, from 0 to 1.",
        ["corpus", "recipe", "model", "seed", "pairs", "accuracy", "chance", "nmi"],
    )
    for corpus in study.corpora:
        systems = [system for system in corpus.systems if system["metrics"].get("recovery")]
        rows = []
        for system in systems:
            name, seed, recovery = system["name"], system["seed"], system["metrics"]["recovery"]
            accuracy, chance, nmi = recovery["accuracy"], recovery["chance"], recovery["nmi"]
            pairs, made_by = sum(map(sum, recovery["counts"])), corpus.recipe([system])
            table.record(corpus.name, made_by, name, seed, pairs, accuracy, chance, nmi)
            shares = percent(accuracy), percent(chance)
            rows.append([name, str(seed), count(pairs), *shares, fixed(nmi)])
        header = ["Model", "Seed", "Pairs", "Accuracy", "Chance", "NMI"]
        table.show(Panel(corpus.heading(systems), header, rows))
        if len({system["seed"] for system in systems}) > 1:
            table.show(_means(corpus, systems))
        for system in corpus.first_systems().values():
            if system in systems:
                table.show(_counts(corpus, system))
    return table


def _means(corpus: Corpus, systems: list[Record]) -> Panel:
    shows: dict[str, Callable[[float], str]] = {
        "accuracy": percent,
        "chance": percent,
        "nmi": fixed,
    }
    rows = []
    for name in dict.fromkeys(system["name"] for system in systems):
        found = [run["metrics"]["recovery"] for run in corpus.runs(name)]
        rows.append([name, *(over_seeds([one[m] for one in found], shows[m]) for m in shows)])
    title = f"{corpus.heading(systems)}: mean ± standard deviation"
    return Panel(title, ["Model", "Accuracy", "Chance", "NMI"], rows)


def _counts(corpus: Corpus, system: Record) -> Panel:
    recovery, names = system["metrics"]["recovery"], corpus.facts["stats"].get("labels")
    labels = recovery.get("labels") or range(len(recovery["counts"][0]))
    # A label is a translator's name, or its place in the corpus's list of them.
    header = [names[n] if names and isinstance(n, int) else str(n) for n in labels]
    rows = [[f"D{k}", *map(count, row)] for k, row in enumerate(recovery["counts"], 1)]
    title = f"{system['name']} on {corpus.heading([system])}: pairs by translator"
    return Panel(title, ["Pattern", *header], rows)
