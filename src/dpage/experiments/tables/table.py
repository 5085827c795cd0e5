"""A table, held both as tidy rows for machines and as printed panels for people."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from dpage.experiments.tables.columns import Column, Row, Summary

NOTHING = "Nothing was measured for this table."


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
    theirs: bool = False  # whether the values are the paper's own
    in_latex: bool = True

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
    conclusion: str = ""  # what its numbers show; the page gives this without unfolding the table

    @property
    def keys(self) -> list[str]:
        return [column if isinstance(column, str) else column.key for column in self.columns]

    @property
    def records(self) -> list[dict[str, Any]]:
        return [dict(zip(self.keys, row, strict=True)) for row in self.rows]

    @property
    def full_caption(self) -> str:
        return f"{self.conclusion} {self.caption}" if self.conclusion else self.caption

    def record(self, *values: object) -> dict[str, Any]:
        """Add a row to the CSV file, and return it by key."""
        self.rows.append(values)
        return dict(zip(self.keys, values, strict=True))

    def record_each(self, labels: Sequence[object], *lists: Sequence[object] | None) -> None:
        """A row for each place in the first list: the labels, its number, and each list's value."""
        for i in range(len(lists[0] or ())):
            values = [each[i] if each and i < len(each) else None for each in lists]
            self.record(*labels, i + 1, *values)

    def record_grid(self, labels: Sequence[object], *grids: list[list[Any]] | None) -> None:
        """The same for grids, which have a list for each decoder."""
        for k in range(len(grids[0] or ())):
            self.record_each((*labels, k + 1), *(grid[k] if grid else None for grid in grids))

    def show(
        self,
        title: str,
        header: list[str],
        rows: Sequence[Sequence[Cell]],
        align: str = "l",
        **options: bool,
    ) -> None:
        """`options` are the switches of a `Panel`."""
        if rows:
            self.panels.append(Panel(title, header, rows, align, **options))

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


def qualified(target: str, name: str) -> str:
    """A name that no table or figure of another target has. `target` is empty for `all`."""
    return f"{target}-{name}" if target else name


def label(name: str) -> str:
    """The paper's number for one of its tables, as a prefix to the title."""
    number = name.removeprefix("table")
    return f"Table {int(number)}. " if number.isdigit() else ""


def pieces(cell: Cell) -> list[str]:
    return [cell] if isinstance(cell, str) else cell


def as_text(cell: Cell, escape: Callable[[str], str], bold: str) -> str:
    """`bold` has %s where the text goes."""
    return "".join(bold % escape(p) if isinstance(p, Bold) else escape(p) for p in pieces(cell))
