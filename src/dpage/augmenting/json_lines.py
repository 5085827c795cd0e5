"""Adding rows to a JSON Lines file. Lines are edited as text, so other values keep every byte."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dpage.augmenting.rows import LabelledRow
from dpage.augmenting.table import (
    ORIGINAL,
    PATTERN,
    ROW,
    Example,
    RewritesOf,
    check_unaugmented,
    column_index,
    label_of,
    matching_columns,
)
from dpage.data.json_lines import JsonRow, checked_text, read_objects
from dpage.data.lines import BOM
from dpage.errors import DpageError

_SEPARATOR = re.compile(r"\s*[{,:]\s*")
_DECODER = json.JSONDecoder(strict=False)


@dataclass(frozen=True)
class JsonLines:
    path: Path
    column: str
    label: str | None
    encoding: str

    def examples(self) -> Iterator[Example]:
        """A row may lack the text's key or the label's, but some row must have each."""
        unseen = [key for key in (self.column, self.label) if key is not None]
        first = None
        for number, (_, _, values, _, where) in self._numbered():
            if values is None:
                continue
            first = first or (list(values), where)
            unseen = [key for key in unseen if not matching_columns(list(values), key)]
            check_unaugmented(list(values), where)
            key, label = _key(values, self.column, where), _key(values, self.label, where)
            if not isinstance(values.get(key), int | float):  # a number has nothing to reword
                checked_text(values.get(key), self.column, where)
            text = LabelledRow(values, key, where).annotated()
            yield Example(number, text, label_of(values.get(label)))
        if first is None:
            raise DpageError(f"{self.path}: it has no rows")
        for key in unseen:
            column_index(first[0], key, first[1])

    def can_hold(self, text: str) -> bool:
        return True

    def augmented(self, rewrites_of: RewritesOf) -> Iterator[str]:
        for number, (_, _, values, line, where) in self._numbered():
            if values is None:
                yield line
                continue
            body, end = line[: line.rindex("}")], "\r\n" if line.endswith("\r\n") else "\n"
            added = ", " * bool(values) + f'"{ROW}": {number}, "{PATTERN}": '
            yield f"{body}{added}{ORIGINAL}}}{end}"
            for _, pattern, text in rewrites_of(number):
                row = LabelledRow(values, _key(values, self.column, where), where)
                if changes := row.changes(text):
                    yield f"{_edited(body.removeprefix(BOM), changes)}{added}{pattern}}}{end}"

    def _numbered(self) -> Iterator[tuple[int, JsonRow]]:
        number = 0
        for row in read_objects(self.path, self.encoding):
            number += row.value is not None
            yield number, row


def _key(values: dict[str, Any], wanted: str | None, where: str) -> Any:
    """The row's own spelling of a key, or None if it lacks the key."""
    names = list(values)
    return (
        names[column_index(names, wanted, where)]
        if wanted and matching_columns(names, wanted)
        else None
    )


def _edited(line: str, changes: dict[str, Any]) -> str:
    """An object's line, with new values for some of its keys."""
    pieces, copied, at = [], 0, 0
    while before_key := _SEPARATOR.match(line, at):
        key, at = _DECODER.raw_decode(line, before_key.end())
        colon = _SEPARATOR.match(line, at)
        assert colon
        at = _DECODER.raw_decode(line, colon.end())[1]
        if key in changes:
            new = json.dumps(changes[key], ensure_ascii=line.isascii())
            pieces += [line[copied : colon.end()], new]
            copied = at
    return "".join(pieces) + line[copied:]
