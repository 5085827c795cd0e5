"""Which decoder learnt which pattern of a synthetic corpus, from the first seed."""

from dpage.report import published
from dpage.report.formats import fixed
from dpage.report.measurements import Study
from dpage.report.table import Bold, Panel, Table

RECOVERED = 0.99


def confusion(study: Study, prefix: str) -> Table:
    """The matrices of the systems whose names start with `prefix`."""
    table = Table(
        f"{prefix.rstrip('-')} on the synthetic corpora",
        "BLEU of each decoder's outputs against each pattern's references. A pattern is recovered "
        f"when a decoder of its own reaches {RECOVERED}, shown in bold.",
        ["corpus", "recipe", "system", "decoder", "pattern", "bleu", "paper_bleu"],
    )
    for corpus in study.synthetic:
        for name, system in corpus.first_systems().items():
            if not name.startswith(prefix):
                continue
            ours, made_by = system["metrics"]["confusion"], corpus.recipe([system])
            theirs = published.figure(corpus.paper, name, "confusion")
            for k, row in enumerate(ours):
                for r, value in enumerate(row):
                    paper = theirs[k][r] if theirs else None
                    table.record(corpus.name, made_by, name, k + 1, r + 1, value, paper)
            title = f"{name} on {corpus.heading([system])}"
            table.show(_matrix(title, ours, system["metrics"]["recovered"]))
            if theirs:
                recovered = published.figure(corpus.paper, name, "recovered")
                table.show(_matrix(f"{name} on {corpus.name} (paper)", theirs, recovered))
            table.remark(published.note(corpus.paper, name, "confusion"))
    return table


def _matrix(title: str, matrix: list[list[float]], recovered: int) -> Panel:
    patterns = len(matrix[0])
    header = ["Decoder", *(f"r{pattern}" for pattern in range(1, patterns + 1))]
    rows = [
        [f"D{k}", *(Bold(fixed(bleu)) if bleu >= RECOVERED else fixed(bleu) for bleu in row)]
        for k, row in enumerate(matrix, 1)
    ]
    return Panel(f"{title}: {recovered} of {patterns} recovered", header, rows, heat=True)
