"""A table, held both as tidy rows for machines and as printed panels for people."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any

import pandas as pd
from tabulate import tabulate

from dpage.experiments.tables import escape
from dpage.experiments.tables.columns import Column, Row, Summary
from dpage.files import write_bytes

NOTHING = "Nothing was measured for this table."
_LINES_A_PAGE = 42
_WRAPPED = 44  # characters


class Bold(str):
    """Text to print in bold."""


Cell = str | list[str]  # a list is text in pieces, so that some of them can be bold


@dataclass(frozen=True)
class Panel:
    title: str
    header: list[str]
    rows: Sequence[Sequence[Cell]]
    align: str = "l"  # by column: left, right or a wrapped paragraph; the remainder go right
    heat: bool = False  # whether the page shades each number, from 0 to 1

    @property
    def columns(self) -> str:
        return self.align.ljust(len(self.header), "r")[: len(self.header)]


@dataclass
class Table:
    title: str
    caption: str
    columns: Sequence[Column | str]  # of the CSV file; a plain key is of one that is not printed
    rows: list[Sequence[object]] = field(default_factory=list)
    panels: list[Panel] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def keys(self) -> list[str]:
        return [column if isinstance(column, str) else column.key for column in self.columns]

    def record(self, *values: object) -> dict[str, Any]:
        """Add a row to the CSV file, and return it by key."""
        self.rows.append(values)
        return dict(zip(self.keys, values, strict=True))

    def record_each(self, labels: Sequence[object], *lists: Sequence[object] | None) -> None:
        """A row for each place in the first list: the labels, its number, and each list's value."""
        for i in range(len(lists[0] or ())):
            values = [each[i] if each and i < len(each) else None for each in lists]
            self.record(*labels, i + 1, *values)

    def record_grid(
        self, labels: Sequence[object], ours: list[list[Any]], theirs: list[list[Any]] | None
    ) -> None:
        """The same for a list of each decoder's own, with the paper's beside it."""
        for k, each in enumerate(ours):
            self.record_each((*labels, k + 1), each, theirs[k] if theirs else None)

    def show(
        self,
        title: str,
        header: list[str],
        rows: Sequence[Sequence[Cell]],
        align: str = "l",
        heat: bool = False,
    ) -> None:
        if rows:
            self.panels.append(Panel(title, header, rows, align, heat))

    def show_records(
        self,
        title: str,
        rows: Iterable[Row],
        columns: Sequence[Column | str] = (),
        align: str = "l",
        summary: Summary | None = None,
    ) -> None:
        shown = [one for one in columns or self.columns if isinstance(one, Column)]
        cells = [[column.cell(row, summary) for column in shown] for row in rows]
        self.show(title, [column.heading for column in shown], cells, align)

    def remark(self, note: str) -> None:
        if note and note not in self.notes:
            self.notes.append(note)


def label(name: str) -> str:
    """The paper's number for one of its tables, as a prefix to the title."""
    number = name.removeprefix("table")
    return f"Table {int(number)}. " if number.isdigit() else ""


def write_tables(tables: dict[str, Table], folder: Path) -> None:
    for name, table in tables.items():
        for extension, text in as_files(table, name).items():
            write_bytes(folder / f"{name}.{extension}", text.encode())


def as_files(table: Table, name: str) -> dict[str, str]:
    return {"csv": to_csv(table), "md": to_markdown(table, name), "tex": to_latex(table, name)}


def to_csv(table: Table) -> str:
    rows = [[escape.csv(v) if isinstance(v, str) else v for v in row] for row in table.rows]
    # As objects, so that a gap does not turn a column's integers into floats.
    frame = pd.DataFrame(rows, columns=table.keys, dtype=object)
    return frame.to_csv(index=False, lineterminator="\n")


def to_markdown(table: Table, name: str) -> str:
    text = escape.markdown
    blocks = [f"**{label(name)}{text(table.title)}.** {text(table.caption)}"]
    for panel in table.panels:
        grid = tabulate(
            [[_cell(cell, text, "**%s**") for cell in row] for row in panel.rows],
            [text(heading) for heading in panel.header],
            tablefmt="pipe",
            disable_numparse=True,
            colalign=["right" if column == "r" else "left" for column in panel.columns],
        )
        blocks += [f"*{text(panel.title).strip()}*", grid]
    blocks += [text(note) for note in table.notes] if table.panels else [NOTHING]
    return "\n\n".join(blocks) + "\n"


def from_markdown(text: str) -> Table:
    """What `to_markdown` printed, which is how the page takes in the tables of any target."""

    def cells(line: str) -> list[Cell]:
        found = re.findall(r"\|((?:\\.|[^|\\])*)(?=\|)", line)
        return [escape.read_markdown(cell.strip(), Bold) for cell in found]

    def plain(text: str) -> str:
        return "".join(escape.read_markdown(text, str))

    first, *blocks = text.strip().split("\n\n")
    title, _, caption = first.removeprefix("**").partition(".**")
    table = Table(plain(title), plain(caption.strip()), [])
    for before, block in pairwise(["", *blocks]):
        if block.startswith("|"):
            header, ruled, *rows = [cells(line) for line in block.split("\n")]
            rules = ["".join(cell) for cell in ruled]
            # Markdown pads each rule to its column's width, which tells a column of sentences.
            align = ["r" if rule[-1] == ":" else "lp"[len(rule) > _WRAPPED] for rule in rules]
            table.show(plain(before[1:-1]), list(map("".join, header)), rows, "".join(align))
        elif not block.startswith("*") and block != NOTHING:
            table.remark(plain(block))
    return table


def to_latex(table: Table, name: str) -> str:
    lines = ["% Needs booktabs and graphicx; text beyond Latin scripts needs XeLaTeX or LuaLaTeX."]
    title = escape.latex(table.title)
    pages = _pages(table.panels)
    for number, panels in enumerate(pages):
        lines.append(r"\begin{table}[htbp]\centering\small")
        if number:
            lines.append(rf"\addtocounter{{table}}{{-1}}\caption[]{{{title} (continued).}}")
        else:
            caption = escape.latex(table.caption)
            lines.append(rf"\caption[{title}]{{{title}. {caption}}}\label{{tab:{name}}}")
        lines += [_tabular(panel) for panel in panels] or [NOTHING]
        if number == len(pages) - 1:
            lines += [rf"\smallskip{{\footnotesize {escape.latex(n)}\par}}" for n in table.notes]
        lines.append(r"\end{table}")
    return "\n".join(lines) + "\n"


def pieces(cell: Cell) -> list[str]:
    return [cell] if isinstance(cell, str) else cell


def _cell(cell: Cell, text: Callable[[str], str], bold: str) -> str:
    return "".join(bold % text(p) if isinstance(p, Bold) else text(p) for p in pieces(cell))


def _pages(panels: list[Panel]) -> list[list[Panel]]:
    """Share the panels among floats, since a float cannot break across pages."""
    pages: list[list[Panel]] = [[]]
    used = 6  # by the caption
    for panel in panels:
        characters = 90 // max(2, panel.columns.count("p") + 1)
        longest = (max(len("".join(pieces(cell))) for cell in row) for row in panel.rows)
        lines = 4 + sum(1 + length // characters for length in longest)
        if pages[-1] and used + lines > _LINES_A_PAGE:
            pages.append([])
            used = 0
        pages[-1].append(panel)
        used += lines
    return pages


def _tabular(panel: Panel) -> str:
    def line(row: Sequence[Cell]) -> str:
        cells = [_cell(cell, escape.latex, r"\textbf{%s}") for cell in row]
        kinds = zip(cells, panel.columns, strict=True)
        # \raggedright takes over \\, so rows end in \tabularnewline.
        ragged = (rf"\raggedright {cell}" if kind == "p" else cell for cell, kind in kinds)
        return " & ".join(ragged) + r" \tabularnewline"

    paragraph = rf"p{{{0.8 / max(1, panel.columns.count('p')):.2f}\linewidth}}"
    return "\n".join(
        [
            rf"\medskip\emph{{{escape.latex(panel.title)}}}\par\smallskip",
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            rf"\begin{{tabular}}{{@{{}}{panel.columns.replace('p', paragraph)}@{{}}}}",
            r"\toprule",
            line(panel.header),
            r"\midrule",
            *map(line, panel.rows),
            r"\bottomrule",
            r"\end{tabular}}\par",
        ]
    )
