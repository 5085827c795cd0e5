"""What augmenting needs of a table in any format, and the columns that it adds."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, Protocol

from dpage.data.columns import column_key
from dpage.data.tabular import abridged
from dpage.errors import DpageError

ADDED = ROW, PATTERN = "dpage_row", "dpage_pattern"
ORIGINAL = 0  # in place of a pattern, for the table's own rows


class Example(NamedTuple):
    row: int  # counted from 1, without the header and empty rows
    text: str  # with its entities as annotations: `to [Leeds](town)`
    label: str  # empty if it has none


class Rewrite(NamedTuple):
    row: int
    pattern: int
    text: str


RewritesOf = Callable[[int], list[Rewrite]]  # given a row's number


class Table(Protocol):
    """A file of examples. Each call goes through it from the start."""

    def examples(self) -> Iterator[Example]: ...

    def can_hold(self, text: str) -> bool:
        """Whether the text can be written in this format."""
        ...

    def augmented(self, rewrites_of: RewritesOf) -> Iterator[str]:
        """The text of the new file, in pieces."""
        ...


def matching_columns(names: Sequence[str], wanted: str) -> list[int]:
    """The indices of the columns with exactly that name, or else with it in another case."""
    exact = [at for at, name in enumerate(names) if name == wanted]
    return exact or [at for at, name in enumerate(names) if column_key(name) == column_key(wanted)]


def column_index(names: Sequence[str], wanted: str, where: str) -> int:
    found = matching_columns(names, wanted)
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
