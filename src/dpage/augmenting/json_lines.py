"""A table of one JSON object a line. Lines are edited as text, so other values keep every byte."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from dpage.augmenting.table import (
    ORIGINAL,
    PATTERN,
    ROW,
    Example,
    Rewritten,
    check_unaugmented,
    label_of,
    place,
    places,
)
from dpage.data.json_pairs import DECODER, checked_text
from dpage.data.lines import read_lines
from dpage.errors import DpageError

_SEPARATOR = re.compile(r"\s*[{,:]\s*")


class Member(NamedTuple):
    value: object
    start: int  # of the value, in its line
    end: int


@dataclass(frozen=True)
class JsonLines:
    path: Path
    column: str
    label: str | None
    encoding: str

    def examples(self) -> Iterator[Example]:
        """A row may lack either key, but some row must have it."""
        unseen = [key for key in (self.column, self.label) if key is not None]
        first = None
        for row, where, line, members in self._rows():
            if not row:
                continue
            first = first or (where, list(members))
            unseen = [key for key in unseen if not places(list(members), key)]
            check_unaugmented(list(members), where)
            text, label = (_member(members, key, where) for key in (self.column, self.label))
            named = label_of(label.value if label else None)
            yield Example(row, _text(text, line, self.column, where), named)
        if first is None:
            raise DpageError(f"{self.path}: it has no rows")
        for key in unseen:
            place(first[1], key, first[0])

    def holds(self, text: str) -> bool:
        return True

    def augmented(self, rewrites: Rewritten) -> Iterator[str]:
        for row, where, line, members in self._rows():
            if not row:
                yield line
                continue
            body, end = line[: line.rindex("}")], "\r\n" if line.endswith("\r\n") else "\n"
            added = ", " * bool(members) + f'"{ROW}": {row}, "{PATTERN}": '
            yield f"{body}{added}{ORIGINAL}}}{end}"
            for _, pattern, text in rewrites.of(row):
                old = _member(members, self.column, where)
                assert old
                before = body[: old.start].removeprefix("\ufeff")
                new = json.dumps(text, ensure_ascii=body.isascii())
                yield f"{before}{new}{body[old.end :]}{added}{pattern}}}{end}"

    def _rows(self) -> Iterator[tuple[int, str, str, dict[str, Member]]]:
        """Each line's row number, or 0 if it is blank; its name in messages; itself; its keys."""
        row = 0
        lines = read_lines(self.path, self.encoding, any_length=True, raw=True)
        for number, line in enumerate(lines, 1):
            where = f"{self.path}, line {number}"
            if line.removeprefix("\ufeff").strip():
                row += 1
                yield row, where, line, _members(line, where)
            else:
                yield 0, where, line, {}


def _members(line: str, where: str) -> dict[str, Member]:
    if line.removeprefix("\ufeff").lstrip().startswith("["):
        raise DpageError(f"{where}: an array, but JSON Lines has one object on each line")
    try:
        whole = DECODER.decode(line.removeprefix("\ufeff"))
    except (json.JSONDecodeError, RecursionError) as error:
        cause = getattr(error, "msg", "nested too deeply")
        raise DpageError(f"{where}: not one JSON object on one line ({cause})") from None
    if not isinstance(whole, dict):
        raise DpageError(f"{where}: not a JSON object; JSON Lines has one on each line")
    members, at = {}, line.index("{")
    while whole and (before_key := _SEPARATOR.match(line, at)):
        key, at = DECODER.raw_decode(line, before_key.end())
        colon = _SEPARATOR.match(line, at)
        assert colon
        value, at = DECODER.raw_decode(line, colon.end())
        members[key] = Member(value, colon.end(), at)
    return members


def _member(members: dict[str, Member], key: str | None, where: str) -> Member | None:
    names = list(members)
    if key is None or not places(names, key):
        return None
    return members[names[place(names, key, where)]]


def _text(member: Member | None, line: str, key: str, where: str) -> str:
    """A number, `true`, `false` or `null` has nothing to reword."""
    if member is None or line[member.start] not in '"[{':
        return ""
    return checked_text(member.value, key, where)
