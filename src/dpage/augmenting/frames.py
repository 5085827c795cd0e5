"""Augmenting a table in memory: a pandas DataFrame, a Hugging Face Dataset or a list of dicts."""

import logging
from collections.abc import Hashable, Mapping, Sequence
from copy import deepcopy
from os import PathLike
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np
from tqdm import tqdm

from dpage.api import load
from dpage.augmenting.augmenter import Augmenter, text_key
from dpage.augmenting.labels import LabelFilter
from dpage.augmenting.rows import LabelledRow
from dpage.augmenting.table import (
    ORIGINAL,
    PATTERN,
    ROW,
    Example,
    check_unaugmented,
    column_index,
    label_of,
)
from dpage.errors import DpageError
from dpage.rewriting.paraphraser import Paraphraser

log = logging.getLogger(__name__)

# dpage depends on neither pandas nor datasets, so their tables are known by their attributes.
AnyTable = TypeVar("AnyTable")


class NewRow(NamedTuple):
    row: int
    pattern: int
    changes: dict[Any, Any]  # the values that differ from those of the original row


def augment(
    model: Paraphraser | str | PathLike[str],
    table: AnyTable,
    column: Hashable,
    *,
    n: int | None = None,
    label: Hashable | None = None,
    patterns: Sequence[int | str] | None = None,
    **options: Any,
) -> AnyTable:
    """A copy of `table` with up to `n` reworded rows after each row, by default one a pattern.

    `model` is a paraphraser, or what `dpage.load` takes. `table` is a DataFrame, a Dataset or a
    list of dicts, and the result has the same type. The text is in `column`. With `label`, a
    rewrite that lies nearer to another label's examples is dropped. `patterns` and `options` are
    those of `Paraphraser.paraphrase`.
    """
    keys, records, rebuild = _opened(table)
    names = [str(key) for key in keys]
    check_unaugmented(names, "the table")
    if keys or records:  # an empty list has no columns to look in
        column = keys[column_index(names, str(column), "the table")]
        label = None if label is None else keys[column_index(names, str(label), "the table")]
    if label is not None and label == column:
        raise DpageError(f"column and label both name {column!r}")
    rows = [LabelledRow(one, column, f"the table, row {at}") for at, one in enumerate(records, 1)]
    examples = [
        Example(at + 1, row.annotated(), "" if label is None else label_of(records[at].get(label)))
        for at, row in enumerate(rows)
    ]
    loaded = model if isinstance(model, Paraphraser) else load(model)
    augmenter = Augmenter(loaded, n, patterns, **options)
    augmenter.label_filter = None if label is None else LabelFilter(examples)
    seen = {text_key(example.text) for example in examples}
    result = [NewRow(example.row, ORIGINAL, {}) for example in examples]
    for _, batch in augmenter.batches(
        tqdm(examples, "rewriting", unit=" rows", disable=None), seen
    ):
        for row, pattern, text in batch:
            if changes := rows[row - 1].changes(text):
                result.append(NewRow(row, pattern, changes))
    for reason, count in (+augmenter.counts).most_common():
        log.info("%s: %d", reason, count)
    return cast(AnyTable, rebuild(table, records, sorted(result, key=lambda new: new[:2])))


def _opened(table: Any) -> tuple[list[Any], list[Any], Any]:
    """A table's column names, its rows as dicts, and the function that builds one of its type."""
    if hasattr(table, "iloc") and table.ndim == 2:
        values = table.astype(object).where(table.notna(), None).to_numpy()
        keys = list(table.columns)
        return keys, [dict(zip(keys, row, strict=True)) for row in values], _data_frame
    if hasattr(table, "features") and hasattr(table, "to_list"):
        return table.column_names, table.to_list(), _dataset
    if isinstance(table, list) and all(isinstance(row, Mapping) for row in table):
        return list(dict.fromkeys(key for row in table for key in row)), table, _dicts
    raise DpageError(
        "the table must be a pandas DataFrame, a list of dicts, or one split of a Hugging Face "
        f"Dataset, not {table!r:.60}".replace("\n", " ")
    )


def _dicts(_: object, records: list[Any], rows: list[NewRow]) -> list[dict[Any, Any]]:
    return [
        deepcopy({**records[row - 1], **changes}) | {ROW: row, PATTERN: pattern}
        for row, pattern, changes in rows
    ]


def _dataset(table: Any, records: list[Any], rows: list[NewRow]) -> Any:
    new = _dicts(table, records, rows)
    columns = {name: [row[name] for row in new] for name in table.column_names}
    result = type(table).from_dict(columns, features=table.features, split=table.split)
    for name in ROW, PATTERN:
        result = result.add_column(name, np.array([row[name] for row in new], np.int64))
    return result.with_format(table.format["type"], **table.format["format_kwargs"])


def _data_frame(table: Any, _: object, rows: list[NewRow]) -> Any:
    """A new row has the index of its original, and each column keeps its type."""
    numbers = np.array([one.row for one in rows], np.int64)
    result = table.iloc[numbers - 1].copy()
    for key in {key for one in rows for key in one.changes}:
        old = zip(rows, result[key], strict=True)
        values = [one.changes.get(key, value) for one, value in old]
        dtype = result[key].dtype
        if dtype == "category":
            new = [one.changes[key] for one in rows if key in one.changes]
            dtype = type(dtype)(list(dict.fromkeys([*dtype.categories, *new])), dtype.ordered)
        result[key] = type(result[key])(values, result.index, dtype)
    patterns = np.array([one.pattern for one in rows], np.int64)
    return result.assign(**{ROW: numbers, PATTERN: patterns})
