"""The one reader of CSV and TSV files. It finds their delimiter, their header and their quoting."""

import csv
import logging
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from dpage.data.lines import BOM, read_lines
from dpage.errors import DpageError

log = logging.getLogger(__name__)

HEAD = 50  # rows in which the header and the delimiter are looked for
PIPE_HEAD = 10_000  # lines that show a pipe's quoting, since a pipe can be read only once

# How well a row's cells fit as the header; 0 is not at all. The second argument says whether the
# row could start a table: whether it has more cells than any row since the last empty one.
HeaderScore = Callable[[list[str], bool], int]


class Row(NamedTuple):
    line: int  # on which it starts
    cells: list[str]  # with any quoting removed
    raw: str  # as in the file, with its line end
    fault: str = ""  # what is wrong with its quoting


class TableFile:
    """Iterating gives every row: those above the header, the header, and those below it."""

    def __init__(self, path: Path, encoding: str, is_csv: bool, score: HeaderScore) -> None:
        self.path, self.encoding = path, encoding
        lines = read_lines(path, encoding, raw=True)
        head = list(islice(lines, PIPE_HEAD))
        self._pipe = None if path.is_file() else chain(head, lines)
        delimiters = ",;\t|" if is_csv else "\t"
        tops = {one: list(islice(_quoted_rows(head, one), HEAD)) for one in delimiters}
        headers = [(fit, one, row) for one in tops for fit, row in _headers(tops[one], score)]
        best = max(headers, key=lambda found: (found[0], -found[2].line), default=None)
        self.delimiter = best[1] if best else self._guess_delimiter(tops)
        self.header = best[2] if best else None
        self.top = tops[self.delimiter]  # the first rows, for messages
        scan = (lambda: head) if self._pipe else self._lines
        self.quoted = is_csv or (any('"' in line for line in scan()) and self._has_quoting(scan()))

    def __iter__(self) -> Iterator[Row]:
        lines, header = self._lines(), self.header
        for row in _quoted_rows(lines, self.delimiter) if self.quoted else _plain_rows(lines):
            if row.fault:
                raise DpageError(f"{self.path}, line {row.line}: broken CSV quoting ({row.fault})")
            if header and row.line > header.line and width(row.cells) > len(header.cells):
                raise DpageError(  # a stray delimiter has cut a text in two
                    f"{self.path}, line {row.line}: "
                    f"{len(row.cells)} cells, but the header has {len(header.cells)}"
                )
            yield row

    def _lines(self) -> Iterable[str]:
        return self._pipe or read_lines(self.path, self.encoding, raw=True)

    def _guess_delimiter(self, tops: dict[str, list[Row]]) -> str:
        """With no header to show it, the delimiter is the one that cuts most rows in two."""
        in_two = {}
        for delimiter, rows in tops.items():
            widths = [count for row in rows if (count := width(row.cells))]
            if widths and widths.count(1) <= len(widths) / 2:  # else it is just punctuation
                in_two[delimiter] = widths.count(2)
        best = [delimiter for delimiter, count in in_two.items() if count == max(in_two.values())]
        if len(best) > 1:
            raise DpageError(
                f"{self.path}: either {best[0]!r} or {best[1]!r} could separate its columns; "
                "add a header row that names them"
            )
        return next(iter(best or tops))

    def _has_quoting(self, lines: Iterable[str]) -> bool:
        """Whether a TSV file's quotes enclose cells, as in CSV, or are part of its texts.

        Spreadsheets and pandas write the first kind. Most corpora are of the second, so the first
        needs evidence: a quoted header, a row that is whole only with quoting, doubled quotes, or
        quotes on every row. If the reading so chosen might merge or split rows, that is an error.
        """
        header = self.header or Row(0, ["", ""], "")
        columns = len(header.cells)
        proven = any(quote(cell) in header.raw for cell in header.cells if cell)
        broken, doubled, all_quoted = False, False, True
        enclosed = against_quoted = against_plain = 0  # the first line that is so, if any
        for line, cells, raw, fault in _quoted_rows(lines, "\t"):
            if line <= header.line or not raw.strip():
                continue
            all_quoted &= '"\t"' in raw
            broken |= bool(fault)
            if '"' not in raw or not (inside := [cell for cell in cells if quote(cell) in raw]):
                continue
            enclosed = enclosed or line
            doubled |= any('"' in cell for cell in inside)
            if any("\t" in cell or "\n" in cell for cell in inside):
                fits_quoted = len(cells) == columns
                fits_plain = all(one.count("\t") + 1 == columns for one in raw[:-1].split("\n"))
                # A cell with both a tab and a line break may be several rows run together.
                merged = any("\t" in cell and "\n" in cell for cell in inside)
                proven |= fits_quoted and not fits_plain and not merged
                if not fits_quoted or (fits_plain and columns > 1):
                    against_quoted = against_quoted or line
                if not fits_plain or columns == 1:
                    against_plain = against_plain or line
        if broken and not proven:
            return False
        quoted = proven or doubled or (all_quoted and bool(enclosed))
        if line := against_quoted if quoted else against_plain:
            raise DpageError(
                f"{self.path}, line {line}: a quote opens here and closes after a tab or "
                "line break. If it encloses one cell, give the file the extension .csv; if it is "
                "part of the text, close it within its cell or remove it"
            )
        if enclosed and not quoted:
            log.warning(
                f"{self.path}, line {enclosed}: these quotes are kept as part of the text; "
                "if a spreadsheet added them, give the file the extension .csv"
            )
        return quoted


def _plain_rows(lines: Iterable[str]) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        text = line.removeprefix(BOM).rstrip("\r\n")
        yield Row(number, text.split("\t") if text else [], line)


def _quoted_rows(lines: Iterable[str], delimiter: str) -> Iterator[Row]:
    taken: list[str] = []  # the lines of the row that is being read

    def take(line: str) -> str:
        taken.append(line)
        return line if len(taken) > 1 else line.removeprefix(BOM)

    # Without `strict`, one stray quote would swallow the rows after it in silence.
    reader = csv.reader(map(take, lines), delimiter=delimiter, skipinitialspace=True, strict=True)
    while True:
        number, fault = reader.line_num + 1, ""
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            cells, fault = [], str(error).replace("\t", "\\t")
        yield Row(number, cells, "".join(taken), fault)
        taken.clear()


def _headers(rows: list[Row], score: HeaderScore) -> Iterator[tuple[int, Row]]:
    widest = 0
    for row in rows:
        count = sum(bool(cell.strip()) for cell in row.cells)
        if fit := score(row.cells, count > widest):
            yield fit, row
        widest = max(widest, count) if count or row.fault else 0


def quote(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"'


def width(cells: list[str]) -> int:
    """The number of cells, less empty ones at the end."""
    count = len(cells)
    while count and not cells[count - 1].strip():
        count -= 1
    return count


def abridged(cells: list[str]) -> str:
    """A row, short enough for a message."""
    return str([cell if len(cell) <= 20 else f"{cell[:20]}…" for cell in cells[:10]])
