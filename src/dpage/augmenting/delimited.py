"""Adding rows to a CSV or TSV file. The user's own cells keep every byte."""

import re
from collections.abc import Iterator
from pathlib import Path

from dpage.augmenting.rows import LabelledRow
from dpage.augmenting.table import (
    ADDED,
    ORIGINAL,
    Example,
    RewritesOf,
    check_unaugmented,
    column_index,
    matching_columns,
)
from dpage.data.lines import BOM
from dpage.data.tabular import HEAD, Row, TableFile, abridged, quote, width
from dpage.errors import DpageError

_UNCLOSED_QUOTE = re.compile(r'"[^"]*(""[^"]*)*')


class Delimited:
    def __init__(
        self, path: Path, is_csv: bool, column: str, label: str | None, encoding: str
    ) -> None:
        def header_score(cells: list[str], starts_table: bool) -> int:
            """A title may be the column's name too, so the widest row that holds it wins."""
            named = starts_table and matching_columns(cells, column)
            return 2 * width(cells) + (column in cells) if named else 0

        self.file = TableFile(path, encoding, is_csv, header_score)
        if self.file.header is None:
            raise _no_header(self.file, column)
        self.header = self.file.header
        names, where = self.header.cells, f"{path}, line {self.header.line}"
        self.text_at = column_index(names, column, where)
        self.label_at = None if label is None else column_index(names, label, where)
        check_unaugmented(names, where)
        self.column, self.index = names[self.text_at], {name: at for at, name in enumerate(names)}
        self.spaced = self._raw_cells(self.header)[self.text_at].startswith(" ")

    def examples(self) -> Iterator[Example]:
        for number, row in self._numbered():
            if number:
                label = "" if self.label_at is None else row.cells[self.label_at]
                yield Example(number, self._labelled(row).annotated(), label.strip())

    def can_hold(self, text: str) -> bool:
        # Other programs would run a cell with an unclosed quote into the next row.
        return self.file.quoted or not (
            re.search("[\t\r\n]", text) or _UNCLOSED_QUOTE.fullmatch(text)
        )

    def augmented(self, rewrites_of: RewritesOf) -> Iterator[str]:
        join = self.file.delimiter.join
        for number, row in self._numbered():
            if row.line < self.header.line or not row.raw.strip():
                yield row.raw
                continue
            cells, end = self._raw_cells(row), _line_end(row) or _line_end(self.header) or "\n"
            added = (str(number), str(ORIGINAL)) if number else ADDED
            yield BOM * row.raw.startswith(BOM)
            yield join([*cells, *(added if width(row.cells) else ("", ""))]) + end
            for _, pattern, text in rewrites_of(number):
                if changes := self._labelled(row).changes(text):
                    new = cells.copy()
                    for name, value in changes.items():
                        at = self.index[name]
                        new[at] = self._raw_cell(value, like=cells[at])
                    yield join([*new, str(number), str(pattern)]) + end

    def _labelled(self, row: Row) -> LabelledRow:
        values = {name: row.cells[at] for name, at in self.index.items()}
        # Offsets count a text's leading spaces, unless the header shows them to be mere layout.
        raw = self._raw_cells(row)[self.text_at]
        if raw.strip(" ") == values[self.column].strip(" ") and not self.spaced:
            values[self.column] = raw
        return LabelledRow(values, self.column, f"{self.file.path}, line {row.line}")

    def _numbered(self) -> Iterator[tuple[int, Row]]:
        """Each row, as wide as the header. Titles, headers and empty rows have the number 0."""
        number, names = 0, self.header.cells
        for row in self.file:
            cells = (row.cells + [""] * len(names))[: len(names)]
            is_data = row.line > self.header.line and width(cells) > 0 and cells != names
            number += is_data
            yield number if is_data else 0, row._replace(cells=cells)

    def _raw_cells(self, row: Row) -> list[str]:
        """The cells as they are in the file, with their quotes and spaces."""
        raw, cells, start = row.raw.removeprefix(BOM), [], 0
        if not self.file.quoted:
            return row.cells
        for cell in row.cells:
            end = start
            while raw.startswith(" ", end):
                end += 1
            end += len(quote(cell) if raw.startswith('"', end) else cell)
            cells.append(raw[start:end])
            start = end + 1
        return cells

    def _raw_cell(self, text: str, like: str) -> str:
        """`text` as a cell, in quotes if it needs them or the cell that it replaces has them."""
        if not self.file.quoted:
            return text
        if like.lstrip(" ").startswith('"'):
            return like[: like.index('"')] + quote(text)
        return quote(text) if set(text) & {self.file.delimiter, '"', "\r", "\n"} else text


def _line_end(row: Row) -> str:
    return row.raw[len(row.raw.rstrip("\r\n")) :] if row.raw.endswith("\n") else ""


def _no_header(file: TableFile, column: str) -> DpageError:
    rows = [row for row in file.top if width(row.cells)]
    if not rows:
        return DpageError(f"{file.path}: no header in its first {HEAD} lines")
    line, cells, _, _ = next((row for row in rows if width(row.cells) > 1), rows[0])
    advice = "the table needs a header that names it"
    if file.delimiter == "\t" and matching_columns(re.split('[",;|]', ",".join(cells)), column):
        advice = "commas and semicolons need the extension .csv"
    return DpageError(
        f"{file.path}, line {line}: no column {column!r} among {abridged(cells)}; {advice}"
    )
