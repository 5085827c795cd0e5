"""The listed metrics that have a function of their own: each is its mean over the items."""

from collections.abc import Sequence
from pkgutil import resolve_name
from statistics import fmean
from typing import Any

from dpage.errors import DpageError
from dpage.metrics.checks import Rows
from dpage.metrics.gaps import Gapped
from dpage.metrics.listed import METRICS, Metric
from dpage.metrics.tokens import splitter


def added_metrics(
    sources: Sequence[str], outputs: Gapped, references: Rows, tokenize: str
) -> dict[str, Any]:
    added = [metric for metric in METRICS if metric.function]
    return {one.key: _measure(one, sources, outputs, references, tokenize) for one in added}


def _measure(
    metric: Metric, sources: Sequence[str], outputs: Gapped, references: Rows, tokenize: str
) -> float | list[float | None] | None:
    function, split = resolve_name(str(metric.function)), splitter(tokenize)
    columns: list[list[float]] = [[] for _ in range(len(outputs[0]) if metric.by_decoder else 1)]
    for source, row, targets in zip(sources, outputs, references, strict=True):
        given = {decoder: split(text) for decoder, text in enumerate(row) if text is not None}
        found = function(split(source), list(given.values()), list(map(split, targets)))
        places, values = (list(given), found) if metric.by_decoder else ([0], [found])
        if isinstance(found, list) != metric.by_decoder or len(values) != len(places):
            wanted = "a list with a number for each output" if metric.by_decoder else "one number"
            raise DpageError(f"{metric.function} should return {wanted}, not {found!r:.60}")
        for place, value in zip(places, values, strict=True):
            if value is not None:
                columns[place].append(value)
    means = [fmean(column) if column else None for column in columns]
    return means if metric.by_decoder else means[0]
