"""Tables with a panel for each real corpus, followed by the paper's own values."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from dpage.experiments.paper import published
from dpage.experiments.paper.measurements import Corpus, Record, Study, as_published
from dpage.experiments.tables.columns import Column
from dpage.experiments.tables.table import Table

THEIRS = "The paper's own"  # starts the title of every panel of its figures


def per_corpus(
    title: str, caption: str, columns: Sequence[Column | str], note: str = "", paper: str = ""
) -> Callable[[Callable[[Table, Corpus], None]], Callable[[Study], Table]]:
    """Declare a table above a function that adds one real corpus to it. {k} is the featured K.

    `paper` is the measure that the paper gives in this table. The same function prints those.
    """

    def build(fill: Callable[[Table, Corpus], None], study: Study) -> Table:
        table = Table(title.format(k=study.featured), caption.format(k=study.featured), columns)

        def show_theirs(name: str, warning: str = "") -> None:
            theirs = Table("", "", columns, notes=table.notes)
            fill(theirs, as_published(name, paper, study.featured))
            title = f"{THEIRS}, on {published.NAMES[name]}{warning}"
            table.panels += [replace(panel, title=title, theirs=True) for panel in theirs.panels]
            table.rows += [_papers_row(record, name) for record in theirs.records]

        for corpus in study.real:
            fill(table, corpus)
            if paper and corpus.paper:
                apart = ": other sizes or another recipe, so not comparable"
                show_theirs(corpus.paper, "" if corpus.facts["paper_scale"] else apart)
        for name in published.REAL if paper else ():
            if name not in [corpus.paper for corpus in study.real]:
                show_theirs(name, ": another corpus, so not comparable")
        table.remark(note)
        return table

    return lambda fill: partial(build, fill)


def _papers_row(record: Record, corpus: str) -> list[object]:
    """The paper's values go under `paper_` alone, so that no sum over our columns includes them."""
    row = record | {"corpus": f"paper:{corpus}"}
    for key in record:
        if f"paper_{key}" in record:
            row[f"paper_{key}"], row[key] = record[key], None
    return list(row.values())
