"""Pairs in CSV or TSV: which row is the header, and which cells hold the source and the target."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from dpage.config.corpus import PairFile
from dpage.data.columns import (
    Record,
    candidate_columns,
    choose_columns,
    given_targets,
    has_both_columns,
    no_columns_remedy,
)
from dpage.data.tabular import HEAD, TableFile, abridged, width
from dpage.errors import DpageError


def read_table(file: PairFile, is_csv: bool, dropped: Counter[str]) -> Iterator[Record]:
    def header_score(cells: list[str], starts_table: bool) -> int:
        if has_both_columns(cells, file):
            return 2
        # Common names such as `old` and `new` could also be a pair in the middle of a table.
        return int((starts_table or width(cells) > 2) and all(candidate_columns(cells, file)))

    table = TableFile(Path(file.path), file.encoding, is_csv, header_score)
    if table.header is None:
        yield from _without_header(table, file)
        return
    top, names = table.header.line, table.header.cells
    source_name, target_names = choose_columns(names, file, f"{file.path}, line {top}")
    source, *targets = map(names.index, [source_name, *target_names])
    others = [(at, name) for at, name in enumerate(names) if at not in (source, *targets)]
    for line, cells, _, _ in table:
        if line < top:
            dropped["above the header"] += 1
        elif line > top and cells == names:
            dropped["repeated header"] += 1
        elif line > top:
            cells += [""] * (len(names) - len(cells))
            rest = {name: cells[at] for at, name in others}
            for target in given_targets([cells[at] for at in targets]):
                yield Record(line, cells[source], target, rest)


def _without_header(table: TableFile, file: PairFile) -> Iterator[Record]:
    if not has_both_columns(("source", "target"), file):
        top = next((row.cells for row in table.top if width(row.cells) > 1), None)
        raise DpageError(
            f"{file.path}: no header with the columns {file.source_column!r} and "
            f"{file.target_column!r} in the first {HEAD} rows"
            + (f"; the table starts with {abridged(top)}" if top else "")
        )
    started = False
    for line, cells, _, _ in table:
        if len(cells) > 2 and width(cells) > 2:
            # Taking two of them could cut a text at a stray delimiter, or take an id for a text.
            remedy = (
                f"add a header, unless {abridged(cells)} is one, and {no_columns_remedy(cells)}"
            )
            if started:
                remedy = "look for a stray delimiter, or add a header"
            raise DpageError(
                f"{file.path}, line {line}: {len(cells)} cells, "
                f"but a file without a source/target header has 2; {remedy}"
            )
        started = started or width(cells) == 2
        yield Record(line, cells[0] if cells else "", cells[1] if len(cells) > 1 else "")
