"""A CSV or TSV table, written again in the manner in which it was saved."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from dpage.augmenting.table import (
    ADDED,
    ORIGINAL,
    Example,
    Rewritten,
    check_unaugmented,
    place,
    places,
)
from dpage.data.lines import read_lines
from dpage.data.tabular import HEAD, Row, csv_rows, filled, shown
from dpage.errors import DpageError

BOM = "\ufeff"

# A spreadsheet's quotes, around a cell that holds quotes of its own or goes on in the next line.
_ESCAPED = re.compile(r'"[^"]*(""[^"]*)+"')
_UNCLOSED = re.compile(r'"[^"]*(""[^"]*)*')


class Delimited:
    def __init__(
        self, path: Path, is_csv: bool, column: str, label: str | None, encoding: str
    ) -> None:
        self.path, self.is_csv, self.encoding = path, is_csv, encoding
        self.quoted = is_csv or _is_quoted(self._lines(), column)
        head = list(islice(self._lines(), HEAD))
        self.delimiter, (self.line, self.header) = self._find_header(head, column)
        where = f"{path}, line {self.line}"
        self.text_at = place(self.header, column, where)
        self.label_at = None if label is None else place(self.header, label, where)
        check_unaugmented(self.header, where)
        top = head[self.line - 1]
        self.above = "".join(head[: self.line - 1]) + BOM * top.startswith(BOM)
        self.end = "\r\n" if top.endswith("\r\n") else "\n"
        # Spaces at the start of a cell are its own, unless the header is laid out with them too.
        self.spaced = 0 < top.count(f"{self.delimiter} ") >= len(self.header) - 1

    def examples(self) -> Iterator[Example]:
        for row, cells in self._numbered():
            if row:
                label = "" if self.label_at is None else cells[self.label_at]
                yield Example(row, cells[self.text_at], label.strip())

    def holds(self, text: str) -> bool:
        # Other programs do read quotes in TSV, and would run such a cell into the next row.
        return self.quoted or not (re.search("[\t\r\n]", text) or _UNCLOSED.fullmatch(text))

    def augmented(self, rewrites: Rewritten) -> Iterator[str]:
        yield self.above + self._joined([*self.header, *ADDED])
        for row, cells in self._numbered():
            if not row:
                added = ADDED if filled(cells) else ("", "")
                yield self._joined([*cells, *added] if cells else [])
                continue
            for _, pattern, text in [(row, ORIGINAL, cells[self.text_at]), *rewrites.of(row)]:
                cells[self.text_at] = text
                yield self._joined([*cells, str(row), str(pattern)])

    def _lines(self) -> Iterator[str]:
        return read_lines(self.path, self.encoding, raw=True)

    def _rows(self, lines: Iterable[str], delimiter: str, spaced: bool) -> Iterator[Row]:
        bare = (line.removeprefix(BOM).removesuffix("\n") for line in lines)
        if self.quoted:
            return csv_rows(bare, delimiter, str(self.path), spaced)
        rows = (line.rstrip("\r") for line in bare)
        return enumerate((line.split("\t") if line else [] for line in rows), 1)

    def _find_header(self, head: list[str], column: str) -> tuple[str, Row]:
        """The delimiter under which a table starts with `column`, and that row."""
        starts: list[tuple[str, Row]] = []
        for delimiter in ",;\t|" if self.is_csv else "\t":
            widest = 0
            # Quoting breaks under a wrong delimiter, and where `head` ends inside a cell.
            with suppress(DpageError):
                for line, cells in self._rows(head, delimiter, spaced=True):
                    # A header is wider than any title above it, or follows an empty row.
                    if (width := sum(bool(cell.strip()) for cell in cells)) > widest:
                        starts.append((delimiter, (line, cells)))
                    widest = max(widest, width) if width else 0
        if named := [start for start in starts if places(start[1][1], column)]:
            return min(named, key=lambda start: start[1][0])
        if not starts:
            raise DpageError(f"{self.path}: no header in its first {HEAD} lines")
        line, cells = max((row for _, row in starts), key=lambda row: (len(row[1]) > 1, -row[0]))
        advice = "the table needs a header that names it"
        if not self.is_csv and places(re.split('[",;]', ",".join(cells)), column):
            advice = "commas and semicolons need the extension .csv"
        raise DpageError(
            f"{self.path}, line {line}: no column {column!r} among {shown(cells)}; {advice}"
        )

    def _numbered(self) -> Iterator[tuple[int, list[str]]]:
        """The rows below the header. An empty one, or the header again, has the number 0."""
        row, width = 0, len(self.header)
        for line, cells in self._rows(self._lines(), self.delimiter, self.spaced):
            if line <= self.line:
                continue
            if filled(cells) > width:  # a stray delimiter has cut a text
                raise DpageError(
                    f"{self.path}, line {line}: {len(cells)} cells, but the header has {width}"
                )
            cells = (cells + [""] * width)[:width] if cells else []
            is_data = filled(cells) and cells != self.header
            row += bool(is_data)
            yield row if is_data else 0, cells

    def _joined(self, cells: list[str]) -> str:
        if not self.quoted:
            return "\t".join(cells) + self.end
        line = io.StringIO()
        # With its own line end, CRLF, the writer quotes a cell that holds either character.
        csv.writer(line, delimiter=self.delimiter).writerow(cells)
        return line.getvalue().removesuffix("\r\n") + self.end


def _is_quoted(lines: Iterable[str], column: str) -> bool:
    """Whether a TSV file has quoting, as spreadsheets and pandas write it.

    Texts have quotes of their own, so it takes more than a cell that starts with one: the column's
    name in quotes, doubled quotes inside quotes, or an open quote where the rows go out of shape.
    """
    width, was_open = None, False
    for line in lines:
        cells = line.removeprefix(BOM).rstrip("\r\n").split("\t")
        if width is None and places(cells, f'"{column}"'):
            return True
        is_open = '"' in line and any(map(_UNCLOSED.fullmatch, cells))
        if '"' in line and any(map(_ESCAPED.fullmatch, cells)):
            return True
        if width and len(cells) != width and (is_open or was_open):
            return True
        if width is None and places(cells, column):
            width = len(cells)
        was_open = is_open
    return False
