"""The bootstrap over items. A resample is a weight for each item: how often it was drawn."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dpage.metrics.tokens import Floats


def draws(items: int, resamples: int, seed: int) -> Iterator[Floats]:
    rng = np.random.default_rng(seed)
    for _ in range(resamples):
        yield np.bincount(rng.integers(items, size=items), minlength=items).astype(np.float64)


def weighted_sum(weights: Floats, values: NDArray[Any]) -> Floats:
    """Sum (items, ...) over items. Unlike `@`, einsum makes no floating-point copy of it all."""
    sums: Floats = np.einsum("i,ij->j", weights, values.reshape(len(values), -1))
    return sums.reshape(values.shape[1:])


def interval(values: Sequence[float]) -> list[float]:
    """The middle 95%."""
    return [float(end) for end in np.percentile(values, [2.5, 97.5])]


def centred_interval(values: Sequence[float], measured: float) -> list[float]:
    """For a divergence, which every resample inflates: its spread, moved to the measured value."""
    bias = float(np.median(values)) - measured
    return [max(end - bias, 0.0) for end in interval(values)]
