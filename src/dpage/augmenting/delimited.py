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

_AS_CSV = "TSV has no quoting, so give the file the extension .csv"
# A spreadsheet's quotes, around a cell that holds quotes of its own or goes on in the next line.
_ESCAPED = re.compile(r'"[^"]*(""[^"]*)+"')
_UNCLOSED = re.compile(r'"[^"]*(""[^"]*)*')


class Delimited:
    def __init__(
        self, path: Path, is_csv: bool, column: str, label: str | None, encoding: str
    ) -> None:
        self.path, self.is_csv, self.encoding = path, is_csv, encoding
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
        return self.is_csv or not (re.search("[\t\r\n]", text) or _UNCLOSED.fullmatch(text))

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
        if self.is_csv:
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
                    if filled(cells) > widest:
                        starts.append((delimiter, (line, cells)))
                    widest = max(widest, filled(cells)) if filled(cells) else 0
        if named := [start for start in starts if places(start[1][1], column)]:
            return min(named, key=lambda start: start[1][0])
        if not starts:
            raise DpageError(f"{self.path}: no header in its first {HEAD} lines")
        line, cells = max((row for _, row in starts), key=lambda row: (len(row[1]) > 1, -row[0]))
        advice = "the table needs a header that names it"
        if not self.is_csv and places(re.split('[",;]', ",".join(cells)), column):
            advice = "commas, semicolons and quotes need the extension .csv"
        raise DpageError(
            f"{self.path}, line {line}: no column {column!r} among {shown(cells)}; {advice}"
        )

    def _numbered(self) -> Iterator[tuple[int, list[str]]]:
        """The rows below the header. An empty one, or the header again, has the number 0."""
        row, width, opened = 0, len(self.header), 0
        for line, cells in self._rows(self._lines(), self.delimiter, self.spaced):
            if line <= self.line:
                continue
            if filled(cells) > width:  # a stray delimiter has cut a text
                raise DpageError(
                    f"{self.path}, line {line}: {len(cells)} cells, but the header has {width}"
                )
            if not self.is_csv and cells:
                opened = self._check_unquoted(line, cells, opened)
            cells = (cells + [""] * width)[:width] if cells else []
            is_data = filled(cells) and cells != self.header
            row += bool(is_data)
            yield row if is_data else 0, cells

    def _check_unquoted(self, line: int, cells: list[str], opened: int) -> int:
        """Refuse TSV whose quotes would be misread. Gives the line that last left one open."""
        opens, short = _UNCLOSED.fullmatch(cells[-1]), len(cells) < len(self.header)
        if short and (opens or opened == line - 1):
            at = line if opens and opened != line - 1 else opened
            raise DpageError(f"{self.path}, line {at}: a quoted cell has several lines; {_AS_CSV}")
        if self.text_at < len(cells) and _ESCAPED.fullmatch(cells[self.text_at]):
            raise DpageError(f"{self.path}, line {line}: the text is in quotes; {_AS_CSV}")
        return line if opens else opened

    def _joined(self, cells: list[str]) -> str:
        if not self.is_csv:
            return "\t".join(cells) + self.end
        line = io.StringIO()
        # With its own line end, CRLF, the writer quotes a cell that holds either character.
        csv.writer(line, delimiter=self.delimiter).writerow(cells)
        return line.getvalue().removesuffix("\r\n") + self.end
