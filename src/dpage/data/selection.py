"""Keeping rows by a column's value, and noticing an unused column that marks non-paraphrases."""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache

from dpage.config.corpus import CONDITION, PairFile
from dpage.data.columns import ID, Record, bare_name, column_key
from dpage.errors import DpageError

log = logging.getLogger(__name__)

SHOWN = 5  # of a column's values, in a message

_TRUTH = dict.fromkeys(["true", "yes", "y"], 1.0) | dict.fromkeys(["false", "no", "n"], 0.0)
_MISSING = re.compile(r"n/?a|nan|null|none|-1?|\?|#.*", re.IGNORECASE)  # and Excel's #REF!
# The names of columns that tell how good a pair is,
_VERDICT = re.compile(
    "(gold)?label|(similarity|relatedness)(score)?|score|quality"
    "|(is|are)?(dup|duplicate|paraphrase|equivalent|similar|same|match)s?"
)
# and the values, other than 0, with which such columns reject one.
_REJECTION = re.compile("(no[nt]?)(dup|duplicate|paraphrase|equivalent|entailment)s?|contradiction")

Value = float | str


def selected(records: Iterable[Record], file: PairFile, dropped: Counter[str]) -> Iterator[Record]:
    """The records that meet all of `file.keep`."""
    conditions = [_Condition(text, file.path) for text in file.keep]
    # A few distinct values of each other column, from the whole file, since it may be sorted.
    seen: defaultdict[str, set[str]] = defaultdict(set)
    kept = False
    for record in records:
        if record.source or record.target:  # an empty row is counted as that, later
            failed = next((c for c in conditions if not c.holds(record)), None)
            if failed:
                dropped[f"not {failed.text}"] += 1
                continue
            kept = True
        for name, cell in record.others.items() if record.others else ():
            if len(seen[name]) <= SHOWN and cell.strip():
                seen[name].add(cell.strip())
        yield record
    if not kept and (tried := [c for c in conditions if c.refused]):
        raise DpageError(
            f"{file.path}: no row has {' and '.join(file.keep)}; "
            f"{tried[-1].column!r} holds {_listed(tried[-1].refused)}"
        )
    answered = any(_VERDICT.fullmatch(bare_name(condition.column)) for condition in conditions)
    for name, cells in seen.items():
        if not any(_is_named(name, condition.column) for condition in conditions):
            _check_unused(name, cells, file, answered)


class _Condition:
    def __init__(self, text: str, path: str) -> None:
        _, column, self.relation, value, _ = CONDITION.split(text)
        self.text, self.path = text, path
        self.column, self.value = column.strip(), _value(value)
        self.refused: set[str] = set()

    def _where(self, record: Record) -> str:
        return f"{self.path}, {record.unit} {record.number}"

    def holds(self, record: Record) -> bool:
        others = record.others or {}
        cell = others.get(self.column)
        if cell is None:
            cell = next((c for n, c in others.items() if _is_named(n, self.column)), None)
        if cell is None:
            raise DpageError(
                f"{self._where(record)}: no column {self.column!r} to keep rows by; "
                f"besides the two texts it has {list(others)[:10] or 'no named column'}"
            )
        value = _value(cell)
        if self.relation == "=" or value == "":
            holds = value == self.value
        elif isinstance(value, float) and isinstance(self.value, float):
            holds = value >= self.value if self.relation == ">=" else value <= self.value
        else:
            raise DpageError(
                f"{self._where(record)}: {self.text} compares numbers such as 4.5, "
                f"but {self.column!r} holds {cell!r:.40}"
            )
        if not holds and len(self.refused) <= SHOWN:
            self.refused.add(cell.strip())
        return holds


@lru_cache
def _is_named(name: str, column: str) -> bool:
    return bare_name(name) == bare_name(column)


@lru_cache
def _value(cell: str) -> Value:
    """Programs write one value as 1, 1.0, TRUE or yes, so these are equal."""
    text = column_key(cell)
    if re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?", text):
        return float(text)
    return _TRUTH.get(text, text)


def _check_unused(name: str, cells: set[str], file: PairFile, answered: bool) -> None:
    """Stop at a column that says yes or no to each pair, and warn of one that may grade them.

    `answered` says that a condition already picks the paraphrases, by another column.
    """
    values = {_value(cell) for cell in cells if not _MISSING.fullmatch(cell)}
    is_verdict = bool(_VERDICT.fullmatch(bare_name(name)))
    if 0 in values and values <= {0, 1} and not ID.fullmatch(bare_name(name)):
        condition, stop = "=1", is_verdict or (1 in values and not answered)
    elif any(_REJECTION.fullmatch(bare_name(cell)) for cell in cells):
        condition, stop = "=VALUE", True
    elif len(values) > 1 and is_verdict:
        graded = all(isinstance(value, float) for value in values)
        condition, stop = ">=NUMBER" if graded else "=VALUE", False
    else:
        return
    keep = f"--keep {name.strip() + condition!r}"
    if stop and file.check_columns:
        raise DpageError(
            f"{file.path}: the column {name!r} holds {_listed(cells)}, so which rows are "
            f"paraphrases? Choose them with {keep}, or take all with --no-check-columns "
            "(the keys keep, and check_columns: false)"
        )
    if not stop:
        log.warning(
            f"{file.path}: rows are taken whatever the column {name!r} says ({_listed(cells)}); "
            f"if it tells which pairs are paraphrases, keep only those with {keep}"
        )


def _listed(cells: set[str]) -> str:
    return ", ".join(
        [f"{cell!r:.30}" for cell in sorted(cells)[:SHOWN]] + ["…"] * (len(cells) > SHOWN)
    )
