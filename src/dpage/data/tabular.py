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
from dpage.data.columns import Record, advice, candidates, choose, column_key, has_named
from dpage.data.lines import read_lines
from dpage.errors import DpageError

log = logging.getLogger(__name__)

HEAD = 50  # lines in which the header and the delimiter are looked for

_QUOTED = re.compile(r'"[^"]*(""[^"]*)*"')
_HALF_QUOTED = re.compile(r'"[^"\t]*|[^"\t]*"')  # a line of a quoted cell that has several

Row = tuple[int, list[str]]  # the line on which it starts, and its cells


def read_table(file: PairFile, is_csv: bool, dropped: Counter[str]) -> Iterator[Record]:
    """Yield each row below the header, if there is one."""
    lines = read_lines(Path(file.path), file.encoding)
    head = list(islice(lines, HEAD))
    if is_csv:
        rows = csv_rows(chain(head, lines), _delimiter(head, file), file.path)
    else:
        rows = tsv_rows(chain(head, lines), file.path)
    first = list(islice(rows, HEAD))
    at = _find_header(first, file)
    if at is None:
        _check_needs_no_header(first, file)
        yield from _unnamed(chain(first, rows), file)
        return
    if at:
        dropped["above the header"] += at
    number, header = first[at]
    if not is_csv:
        _check_unquoted(first[at], file)
    source, target = map(header.index, choose(header, file, f"{file.path}, line {number}"))
    others = [(i, name) for i, name in enumerate(header) if i not in (source, target)]
    for number, cells in chain(first[at + 1 :], rows):
        if filled(cells) > len(header):  # a stray delimiter has cut a text
            raise DpageError(
                f"{file.path}, line {number}: {len(cells)} cells, but the header has {len(header)}"
            )
        if cells == header:
            dropped["repeated header"] += 1
            continue
        cells += [""] * (len(header) - len(cells))
        yield Record(number, cells[source], cells[target], {name: cells[i] for i, name in others})


def _unnamed(rows: Iterable[Row], file: PairFile) -> Iterator[Record]:
    started = False
    for number, cells in rows:
        if len(cells) > 2 and filled(cells) > 2:
            # Taking two of them could cut a text at a stray delimiter, or take an id for a text.
            remedy = f"add a header, unless {shown(cells)} is one, and {advice(cells)}"
            if started:
                remedy = "look for a stray delimiter, or add a header"
            raise DpageError(
                f"{file.path}, line {number}: {len(cells)} cells, "
                f"but a file without a source/target header has 2; {remedy}"
            )
        started = started or filled(cells) == 2
        yield Record(number, cells[0] if cells else "", cells[1] if len(cells) > 1 else "")


def shown(cells: list[str]) -> str:
    return str([cell if len(cell) <= 20 else f"{cell[:20]}…" for cell in cells[:10]])


def filled(cells: list[str]) -> int:
    """The number of cells, less empty ones at the end."""
    width = len(cells)
    while width and not cells[width - 1].strip():
        width -= 1
    return width


def _find_header(rows: list[Row], file: PairFile) -> int | None:
    for at, (_, cells) in enumerate(rows):
        if has_named(cells, file):
            return at
    # Common names are also words that a file of short pairs may hold. So in a row of two they
    # count only where a table starts: at the top, or below a title or an empty row.
    starts = True
    for at, (_, cells) in enumerate(rows):
        if (starts or filled(cells) > 2) and all(candidates(cells, file)):
            return at
        starts = filled(cells) == 0 or (starts and filled(cells) == 1)
    return None


def _check_unquoted(header: Row, file: PairFile) -> None:
    number, cells = header
    if not has_named(cells, file) and any(map(_QUOTED.fullmatch, cells)):
        raise DpageError(
            f"{file.path}, line {number}: the header is in quotes, but TSV has no quoting; "
            "give the file the extension .csv"
        )


def _check_needs_no_header(rows: list[Row], file: PairFile) -> None:
    for number, cells in rows:
        if has_named((cell.strip('"') for cell in cells), file):
            _check_unquoted((number, cells), file)
    if (column_key(file.source_column), column_key(file.target_column)) != ("source", "target"):
        top = next((cells for _, cells in rows if filled(cells) > 1), None)
        raise DpageError(
            f"{file.path}: no header with the columns {file.source_column!r} and "
            f"{file.target_column!r} in the first {HEAD} rows"
            + (f"; the table starts with {shown(top)}" if top else "")
        )


def tsv_rows(lines: Iterable[str], name: str) -> Iterator[Row]:
    warned = False
    for number, line in enumerate(lines, 1):
        cells = line.split("\t")
        if '"' in line and not warned:
            warned = any(map(_QUOTED.fullmatch, cells)) or bool(_HALF_QUOTED.fullmatch(line))
            if warned:
                log.warning(
                    f"{name}, line {number}: TSV has no quoting, so these quotes are kept; "
                    "if a spreadsheet added them, give the file the extension .csv"
                )
        yield number, cells


def csv_rows(lines: Iterable[str], delimiter: str, name: str, spaced: bool = True) -> Iterator[Row]:
    """`spaced` takes the spaces after a delimiter for layout, and leaves them out."""
    # Without `strict`, one stray quote would swallow the rows after it in silence.
    reader = csv.reader(
        (line + "\n" for line in lines), delimiter=delimiter, skipinitialspace=spaced, strict=True
    )
    number = 1
    try:
        for cells in reader:
            yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        raise DpageError(f"{name}, line {number}: broken CSV quoting ({error})") from None


def _delimiter(head: list[str], file: PairFile) -> str:
    """The delimiter that shows a header, or else the one that cuts most rows in two."""
    in_two = {}
    for delimiter in ",;\t":
        rows: list[Row] = []
        # Quoting breaks under a wrong delimiter, and where `head` ends inside a cell.
        with suppress(DpageError):
            rows.extend(csv_rows(head, delimiter, file.path))
        if _find_header(rows, file) is not None:
            return delimiter
        widths = [width for _, cells in rows if (width := filled(cells))]
        if widths and widths.count(1) <= len(widths) / 2:  # else it is just punctuation
            in_two[delimiter] = widths.count(2)
    best = [delimiter for delimiter, count in in_two.items() if count == max(in_two.values())]
    if len(best) > 1:
        raise DpageError(
            f"{file.path}: either {best[0]!r} or {best[1]!r} could separate its columns; "
            "add a header row that names source and target"
        )
    return best[0] if best else ","
