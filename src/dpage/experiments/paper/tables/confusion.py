"""Which decoder learnt which pattern of a synthetic corpus, from the first seed."""

from dpage.experiments.paper import published
from dpage.experiments.paper.measurements import Study
from dpage.experiments.paper.tables.per_corpus import THEIRS
from dpage.experiments.tables.columns import RUN
from dpage.experiments.tables.formats import fixed
from dpage.experiments.tables.table import Bold, Table
from dpage.metrics.confusion import RECOVERED_BLEU


def confusion(study: Study, kind: str) -> Table:
    table = Table(
        f"{kind} on the synthetic corpora",
        "BLEU of each decoder's outputs against each pattern's references. A pattern is recovered "
        f"when a decoder of its own reaches {RECOVERED_BLEU}, shown in bold.",
        [*RUN, "decoder", "pattern", "bleu", "paper_bleu", "recovered", "paper_recovered"],
    )
    for corpus in study.synthetic:
        for run in corpus.of_kind(kind):
            ours, theirs = run.metrics["confusion"], run.published("confusion")
            counts = run.metrics["recovered"], run.published("recovered")
            in_each_row = ([[n] * len(row) for row in ours] for n in counts)
            table.record_grid(run.labels, ours, theirs, *in_each_row)
            _show(table, f"{run.name} on {corpus.heading([run])}", ours, counts[0])
            if theirs:
                title = f"{THEIRS} {run.name}, on {published.NAMES[run.paper or '']}"
                _show(table, title, theirs, counts[1], theirs=True)
            table.remark(run.note("confusion"))
    return table


def _show(
    table: Table, title: str, matrix: list[list[float]], recovered: int, theirs: bool = False
) -> None:
    patterns = len(matrix[0])
    header = ["Decoder", *(f"r{pattern}" for pattern in range(1, patterns + 1))]
    rows = [
        [f"D{k}", *(Bold(fixed(bleu)) if bleu >= RECOVERED_BLEU else fixed(bleu) for bleu in row)]
        for k, row in enumerate(matrix, 1)
    ]
    table.show(
        f"{title}: {recovered} of {patterns} recovered", header, rows, heat=True, theirs=theirs
    )
