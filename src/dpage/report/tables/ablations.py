"""Each ablation beside the system that it varies."""

import json
from collections.abc import Callable
from statistics import fmean, stdev

from dpage.report.formats import MISSING, between, duration, fixed, over_seeds, scientific, signed
from dpage.report.measurements import Corpus, Record, Study, paired_interval, scores
from dpage.report.table import Panel, Table

Show = Callable[[float | None], str]


def _signed(show: Show) -> Show:
    return lambda gap: MISSING if gap is None else ("−" if gap < 0 else "+") + show(abs(gap))


# The heading, then how a value and a difference are printed.
_MEASURES: dict[str, tuple[str, Show, Show]] = {
    "valid_loss": ("Validation loss", fixed, signed),
    "seconds": ("Time", duration, _signed(duration)),
    "bleu": ("BLEU", fixed, signed),
    "ibleu": ("iBLEU", fixed, signed),
    "pairwise_bleu": ("Pairwise BLEU", fixed, signed),
    "jd": ("JD", scientific, _signed(scientific)),
}
_COLUMNS = ("%s", "parent_%s", "%s_difference", "%s_difference_sd")


def ablations(study: Study, entries: list[Record]) -> Table:
    table = Table(
        "Ablations",
        "Means over the seeds that an entry shares with its parent, with a standard deviation if "
        "there are several. Validation loss is the lowest of any epoch, and a difference is the "
        "entry less its parent. The interval, a paired 95% bootstrap, shows the noise of the test "
        "set and not that of training.",
        ["corpus", "recipe", "entry", "parent", "overrides", "seeds"]
        + [form % measure for measure in _MEASURES for form in _COLUMNS],
    )
    header = ["System", *(title for title, _, _ in _MEASURES.values())]
    for corpus in study.corpora:
        for entry in entries:
            name, parent = entry["name"], entry["parent"]
            parents = {run["seed"]: run for run in corpus.runs(parent)}
            if not (runs := [run for run in corpus.runs(name) if run["seed"] in parents]):
                continue
            bases = [parents[run["seed"]] for run in runs]
            values: list[float | None] = []
            rows = [[parent], [name], ["Difference"], ["Interval"]]
            for measure, (_, show, show_gap) in _MEASURES.items():
                ours, theirs = _values(corpus, runs, measure), _values(corpus, bases, measure)
                gaps = [a - b for a, b in zip(ours, theirs, strict=False)]
                values += [fmean(each) if each else None for each in (ours, theirs, gaps)]
                values.append(stdev(gaps) if len(gaps) > 1 else None)
                cells = [*map(over_seeds, (theirs, ours, gaps), (show, show, show_gap))]
                cells.append(between(paired_interval(runs, measure), show_gap))
                for row, cell in zip(rows, cells, strict=True):
                    row.append(cell)
            overrides = ", ".join(
                f"{key}={value if isinstance(value, str) else json.dumps(value)}"
                for key, value in entry["overrides"].items()
            )
            made_by = corpus.recipe(runs)
            table.record(corpus.name, made_by, name, parent, overrides, len(runs), *values)
            table.show(Panel(f"{corpus.heading(runs)}: {overrides}", header, rows))
    return table


def _values(corpus: Corpus, runs: list[Record], measure: str) -> list[float]:
    """One for each seed, or none where the system has no such measure."""
    models = [model for run in runs if (model := corpus.model_of(run))]
    if measure == "seconds":
        return [model["seconds"] for model in models]
    if measure == "valid_loss":
        return [min(epoch["valid_loss"] for epoch in model["epochs"]) for model in models]
    return scores(runs, measure)
