"""Whether patterns learnt without labels turn out to be the translators of a corpus."""

from dpage.report.formats import count, fixed, percent
from dpage.report.measurements import Study
from dpage.report.table import Panel, Table


def translators(study: Study) -> Table:
    table = Table(
        "Recovering the translator",
        "Each held-out pair goes to the pattern that explains it best. Accuracy is the share whose "
        "pattern is matched with their translator. NMI is the normalised mutual information of "
        "patterns and translators, from 0 for none to 1.",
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
        title = corpus.heading(systems)
        if labels := corpus.facts["stats"].get("labels"):
            title += f": translators {', '.join(labels)}"
        table.show(Panel(title, ["Model", "Seed", "Pairs", "Accuracy", "Chance", "NMI"], rows))
    return table
