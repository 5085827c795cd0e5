"""How numbers are printed. The CSV files keep them whole."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from statistics import fmean, stdev
from typing import Any

Show = Callable[[Any], str]

MISSING = "–"


def fixed(value: float | None, places: int = 3) -> str:
    return MISSING if value is None else f"{value:.{places}f}".replace("-", "−")


def places(number: int) -> Show:
    return partial(fixed, places=number)


points = places(2)  # for a score out of 100


def signed(show: Show) -> Show:
    """The same format for a difference, which always has its sign."""
    return lambda gap: ("−" if gap < 0 else "+") + show(abs(gap))


def scientific(value: float | None) -> str:
    """For JD, which spans five orders of magnitude within one table."""
    if not value:
        return MISSING if value is None else "0"
    return f"{value:.2e}".replace("e-0", "e-").replace("e+0", "e+")


def percent(value: float | None) -> str:
    return MISSING if value is None else f"{value:.1%}"


def count(value: int | None) -> str:
    return MISSING if value is None else f"{value:,}"


def times(value: float, base: float) -> str:
    if not base:
        return "unbounded" if value else MISSING
    ratio = value / base
    return f"{ratio:,.0f}×" if ratio >= 100 else f"{ratio:.1f}×"


def duration(seconds: float) -> str:
    if seconds >= 3600:
        return f"{seconds / 3600:.2f} h"
    return f"{seconds / 60:.1f} min" if seconds >= 120 else f"{seconds:.1f} s"


def over_seeds(values: Sequence[float], show: Show) -> str:
    """The mean, with the sample standard deviation if there are several."""
    if len(values) < 2:
        return show(values[0]) if values else MISSING
    return f"{show(fmean(values))} ± {show(stdev(values)).removeprefix('+')}"


def between(interval: Sequence[float] | None, show: Show) -> str:
    return " to ".join(map(show, interval)) if interval else MISSING


def settings(values: Mapping[str, object]) -> str:
    return ", ".join(f"{k}={v if isinstance(v, str) else json.dumps(v)}" for k, v in values.items())


def listed(parts: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def padded(cells: Iterable[str], width: int) -> list[str]:
    """A system's decoders, in a table that has room for more."""
    row = list(cells)
    return row + [""] * (width - len(row))


def decoder_names(k: int) -> list[str]:
    return [f"D{decoder}" for decoder in range(1, k + 1)]
