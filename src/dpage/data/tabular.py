"""TSV and CSV as spreadsheets write them: finding the delimiter, the header and the columns."""

import csv
import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

from dpage.config.corpus import PairFile
from dpage.data.lines import read_lines
from dpage.errors import DpageError

HEAD = 50  # lines in which the header and the delimiter are looked for

_SPREADSHEET_QUOTING = re.compile(r'"[^"]*(""[^"]*)+"')

Row = tuple[int, list[str]]  # the line on which it starts, and its cells


def column_key(name: str) -> str:
    return name.strip().casefold()


def read_table(file: PairFile, is_csv: bool, dropped: Counter[str]) -> Iterator[tuple[str, str]]:
    """Yield the source and target cell of each row below the header, if there is one."""
    lines = read_lines(Path(file.path), file.encoding)
    head = list(islice(lines, HEAD))
    if is_csv:
        rows = _csv_rows(chain(head, lines), _delimiter(head, file), file)
    else:
        rows = _tsv_rows(chain(head, lines), file)
    first = list(islice(rows, HEAD))
    at = next((i for i, (_, cells) in enumerate(first) if _is_header(cells, file)), None)
    if at is None:
        _check_needs_no_header(first, file)
        yield from _cells(chain(first, rows), (0, 1), None, file, dropped)
        return
    if at:
        dropped["above the header"] += at
    _, header = first[at]
    columns = (
        _column(file.source_column, first[at], file),
        _column(file.target_column, first[at], file),
    )
    yield from _cells(chain(first[at + 1 :], rows), columns, header, file, dropped)


def _cells(
    rows: Iterable[Row],
    columns: tuple[int, int],
    header: list[str] | None,
    file: PairFile,
    dropped: Counter[str],
) -> Iterator[tuple[str, str]]:
    width = len(header) if header else 2
    for number, cells in rows:
        if len(cells) > width and any(cell.strip() for cell in cells[width:]):
            # Taking two of them could cut a text at a stray delimiter, or take an id for a text.
            fix = "the header has" if header else "a file without a source/target header has"
            raise DpageError(f"{file.path}, line {number}: {len(cells)} cells, but {fix} {width}")
        if cells == header:
            dropped["repeated header"] += 1
            continue
        cells += [""] * (width - len(cells))
        yield cells[columns[0]], cells[columns[1]]


def _is_header(cells: Iterable[str], file: PairFile) -> bool:
    names = {column_key(file.source_column), column_key(file.target_column)}
    return names <= set(map(column_key, cells))


def _column(name: str, header: Row, file: PairFile) -> int:
    number, cells = header
    found = [i for i, cell in enumerate(cells) if column_key(cell) == column_key(name)]
    if len(found) > 1:
        raise DpageError(f"{file.path}, line {number}: {len(found)} columns are named {name!r}")
    return found[0]


def _check_needs_no_header(rows: list[Row], file: PairFile) -> None:
    for number, cells in rows:
        if _is_header((cell.strip('"') for cell in cells), file):
            raise DpageError(
                f"{file.path}, line {number}: the header is in quotes, but TSV has no quoting; "
                "give the file the extension .csv"
            )
    if (column_key(file.source_column), column_key(file.target_column)) != ("source", "target"):
        raise DpageError(
            f"{file.path}: no header with the columns {file.source_column!r} and "
            f"{file.target_column!r} in the first {HEAD} rows"
        )


def _tsv_rows(lines: Iterable[str], file: PairFile) -> Iterator[Row]:
    warned = False
    for number, line in enumerate(lines, 1):
        cells = line.split("\t")
        if '""' in line and not warned and any(map(_SPREADSHEET_QUOTING.fullmatch, cells)):
            warned = True
            logging.getLogger(__name__).warning(
                f"{file.path}, line {number}: TSV has no quoting, so these quotes are kept; "
                "if a spreadsheet added them, give the file the extension .csv"
            )
        yield number, cells


def _csv_rows(lines: Iterable[str], delimiter: str, file: PairFile) -> Iterator[Row]:
    # Without `strict`, one stray quote would swallow the rows after it in silence.
    reader = csv.reader(
        (line + "\n" for line in lines), delimiter=delimiter, skipinitialspace=True, strict=True
    )
    number = 1
    try:
        for cells in reader:
            yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        raise DpageError(f"{file.path}, line {number}: broken CSV quoting ({error})") from None


def _delimiter(head: list[str], file: PairFile) -> str:
    """The delimiter that shows a header, or else the one that cuts most rows in two."""
    in_two = {}
    for delimiter in ",;\t":
        widths = []
        # Quoting breaks under a wrong delimiter, and where `head` ends inside a cell.
        with suppress(DpageError):
            for _, cells in _csv_rows(head, delimiter, file):
                if _is_header(cells, file):
                    return delimiter
                if filled := [i for i, cell in enumerate(cells, 1) if cell.strip()]:
                    widths.append(filled[-1])
        if widths and widths.count(1) <= len(widths) / 2:  # else it is just punctuation
            in_two[delimiter] = widths.count(2)
    best = [delimiter for delimiter, count in in_two.items() if count == max(in_two.values())]
    if len(best) > 1:
        raise DpageError(
            f"{file.path}: either {best[0]!r} or {best[1]!r} could separate its columns; "
            "add a header row that names source and target"
        )
    return best[0] if best else ","
