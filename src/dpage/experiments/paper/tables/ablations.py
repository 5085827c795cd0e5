"""Each ablation beside the system that it varies."""

from functools import partial

from dpage.experiments.paper.measurements import (
    Run,
    Study,
    mean,
    paired,
    paired_interval,
    spread,
)
from dpage.experiments.tables.columns import MEASURES, Column
from dpage.experiments.tables.formats import between, duration, fixed, over_seeds, settings, signed
from dpage.experiments.tables.table import Table

_MEASURES = [
    Column("valid_loss", "Validation loss", fixed),
    Column("seconds", "Time", duration),
    *(MEASURES[key] for key in ("bleu", "ibleu", "pairwise_bleu", "agreement", "jd")),
]
_COLUMNS = ("%s", "parent_%s", "%s_difference", "%s_difference_sd")
_SPREADS = ("%s_sd", "parent_%s_sd", "%s_difference_low", "%s_difference_high")


def ablations(study: Study) -> Table:
    table = Table(
        "Ablations",
        "Means over the seeds that an entry shares with its parent, with a standard deviation if "
        "there are several. Validation loss is the lowest of any epoch, and a difference is the "
        "entry less its parent. The interval, a paired 95% bootstrap, shows the noise of the test "
        "set and not that of training.",
        ["corpus", "recipe", "entry", "parent", "overrides", "seeds"]
        + [form % one.key for forms in (_COLUMNS, _SPREADS) for one in _MEASURES for form in forms],
    )
    header = ["System", *(measure.heading for measure in _MEASURES)]
    for corpus in study.corpora:
        for entry in study.ablations:
            name, parent = entry["name"], entry["parent"]
            parents = [run for run in corpus.runs if run.name == parent]
            seeds = {run.seed for run in parents}
            runs = [r for r in corpus.runs if r.identity.ablation == name and r.seed in seeds]
            if not runs:
                continue
            found: list[float | None] = []
            spreads: list[float | None] = []
            rows = [[parent], [name], ["Difference"], ["Interval"]]
            for key, _, show in _MEASURES:
                ours, theirs, gaps = paired(runs, parents, partial(_value, measure=key))
                found += [mean(ours), mean(theirs), mean(gaps), spread(gaps)]
                interval = paired_interval(runs, key)
                spreads += [spread(ours), spread(theirs), *(interval or (None, None))]
                cells = [*map(over_seeds, (theirs, ours, gaps), (show, show, signed(show)))]
                cells.append(between(interval, signed(show)))
                for row, cell in zip(rows, cells, strict=True):
                    row.append(cell)
            overrides = settings(entry["overrides"])
            table.record(*runs[0].labels, parent, overrides, len(runs), *found, *spreads)
            table.show(f"{corpus.heading(runs)}: {overrides}", header, rows)
    return table


def _value(run: Run, measure: str) -> float | None:
    if measure == "valid_loss":
        return float(min(epoch["valid_loss"] for epoch in run.model["epochs"]))
    return run.model["seconds"] if measure == "seconds" else run.value(measure)
