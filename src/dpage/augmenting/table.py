"""What augmenting needs of a table in any format, and the columns that it adds."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

from dpage.data.columns import column_key
from dpage.data.tabular import abridged
from dpage.errors import DpageError

ADDED = ROW, PATTERN = "dpage_row", "dpage_pattern"
ORIGINAL = 0  # in place of a pattern, for the table's own rows


class Example(NamedTuple):
    row: int  # counted from 1, without the header and empty rows
    text: str
    label: str  # empty if it has none


class Rewrite(NamedTuple):
    row: int
    pattern: int
    text: str


class Table(Protocol):
    """A file, which each call reads from its start."""

    def examples(self) -> Iterator[Example]: ...

    def can_hold(self, text: str) -> bool:
        """Whether a cell of this format can hold the text."""
        ...

    def augmented(self, rewrites: "Rewritten") -> Iterator[str]:
        """The text of the new file, in pieces."""
        ...


class Rewritten(Protocol):
    def of(self, row: int) -> list[Rewrite]: ...


def places(names: Sequence[str], wanted: str) -> list[int]:
    """Of the columns with that very name, or else with it in another case or with spaces."""
    exact = [at for at, name in enumerate(names) if name == wanted]
    return exact or [at for at, name in enumerate(names) if column_key(name) == column_key(wanted)]


def place(names: Sequence[str], wanted: str, where: str) -> int:
    found = places(names, wanted)
    if not found:
        raise DpageError(f"{where}: no column {wanted!r} among {abridged(list(names))}")
    if len(found) > 1:
        raise DpageError(f"{where}: {len(found)} columns are named {wanted!r}")
    return found[0]


def check_unaugmented(names: Sequence[str], where: str) -> None:
    for name in ADDED:
        if name in names:
            raise DpageError(
                f"{where}: it has a column {name!r} already; "
                "augment the original table, or rename that column"
            )


def label_of(value: object) -> str:
    if isinstance(value, list | tuple | set):  # several labels, in any order
        return ", ".join(sorted(map(str, value)))
    return "" if value is None else str(value).strip()
