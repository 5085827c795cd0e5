"""A column says once what its CSV file calls it, and how it is headed and printed."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from dpage.experiments.tables import formats
from dpage.experiments.tables.formats import MISSING, Show
from dpage.metrics.listed import METRICS

Row = Mapping[str, Any]
Summary = Callable[[Any, Show], str]  # prints several values as one cell, like `over_seeds`


class Column(NamedTuple):
    key: str
    heading: str
    show: Show = str

    def cell(self, row: Row, summary: Summary | None = None) -> str:
        value = row.get(self.key)
        if value is None or isinstance(value, str):
            return MISSING if value is None else value
        return summary(value, self.show) if summary else self.show(value)


MEASURES = {m.key: Column(m.key, m.heading, getattr(formats, m.style)) for m in METRICS}
SYSTEM, MODEL = Column("system", "System"), Column("model", "Model")
RUN: list[Column | str] = ["corpus", "recipe", SYSTEM]  # what `Run.labels` fills
