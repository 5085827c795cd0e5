"""Augmenting a pandas DataFrame."""

from __future__ import annotations

import logging
from collections.abc import Hashable, Sequence
from os import PathLike
from typing import TYPE_CHECKING, Any

import numpy as np
from tqdm import tqdm

from dpage.api import load
from dpage.augmenting.augmenter import Augmenter, text_key
from dpage.augmenting.labels import Neighbours
from dpage.augmenting.table import (
    ORIGINAL,
    PATTERN,
    ROW,
    Example,
    Rewrite,
    check_unaugmented,
    label_of,
    place,
)
from dpage.errors import DpageError
from dpage.rewriting.paraphraser import Paraphraser

if TYPE_CHECKING:  # a plain install has no pandas, but whoever has a DataFrame does
    from pandas import DataFrame

log = logging.getLogger(__name__)


def augment(
    model: Paraphraser | str | PathLike[str],
    table: DataFrame,
    column: Hashable,
    *,
    n: int | None = None,
    label: Hashable | None = None,
    patterns: Sequence[int | str] | None = None,
    **options: Any,
) -> DataFrame:
    """A copy of `table` with up to `n` reworded rows after each row, by default one a pattern.

    `model` is a paraphraser, or what `dpage.load` takes. The text is in `column`. With `label`, a
    rewrite that lies nearer to another label's examples is dropped. A new row has the index of its
    original. `patterns` and `options` are those of `Paraphraser.paraphrase`.
    """
    if not hasattr(table, "iloc") or table.ndim != 2:
        raise DpageError(f"expected a pandas DataFrame as the table, not {type(table).__name__}")
    names = [str(name) for name in table.columns]
    check_unaugmented(names, "the table")
    text_at = place(names, str(column), "the table")
    labels = [""] * len(table)
    if label is not None:
        if (label_at := place(names, str(label), "the table")) == text_at:
            raise DpageError(f"column and label both name {column!r}")
        cells = table.iloc[:, label_at]
        labels = ["" if no else label_of(it) for it, no in zip(cells, cells.isna(), strict=True)]
    examples = [
        Example(row, text if isinstance(text, str) else "", labels[row - 1])
        for row, text in enumerate(table.iloc[:, text_at], 1)
    ]
    loaded = model if isinstance(model, Paraphraser) else load(model)
    augmenter = Augmenter(loaded, n, patterns, **options)
    augmenter.neighbours = None if label is None else Neighbours(examples)
    seen = {text_key(example.text) for example in examples}
    batches = augmenter.batches(tqdm(examples, "rewriting", unit=" rows", disable=None), seen)
    rewrites = [rewrite for _, batch in batches for rewrite in batch]
    for reason, count in (+augmenter.counts).most_common():
        log.info("%s: %d", reason, count)
    return _with_rewrites(table, text_at, rewrites)


def _with_rewrites(table: DataFrame, text_at: int, rewrites: list[Rewrite]) -> DataFrame:
    order = sorted([Rewrite(row, ORIGINAL, "") for row in range(1, len(table) + 1)] + rewrites)
    rows = np.array([one.row for one in order], np.int64)
    patterns = np.array([one.pattern for one in order], np.int64)
    result = table.iloc[rows - 1].copy()
    if texts := [one.text for one in order if one.pattern != ORIGINAL]:
        cells = result.iloc[:, text_at].copy()
        if cells.dtype == "category":
            cells = cells.cat.add_categories(sorted(set(texts) - set(cells.cat.categories)))
        cells.iloc[np.flatnonzero(patterns != ORIGINAL)] = texts
        result[table.columns[text_at]] = cells
    return result.assign(**{ROW: rows, PATTERN: patterns})
