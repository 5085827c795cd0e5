"""Each ablation beside the system that it varies."""

import json
from collections.abc import Callable
from statistics import fmean

from dpage.report.formats import MISSING, duration, fixed, scientific, signed
from dpage.report.measurements import Corpus, Record, Study, mean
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


def ablations(study: Study, entries: list[Record]) -> Table:
    table = Table(
        "Ablations",
        "Means over the seeds that an entry shares with its parent. Validation loss is the lowest "
        "of any epoch, and a difference is the entry less its parent.",
        ["corpus", "recipe", "entry", "parent", "overrides", "seeds"]
        + [form % m for m in _MEASURES for form in ("%s", "parent_%s", "%s_difference")],
    )
    header = ["System", *(title for title, _, _ in _MEASURES.values())]
    for corpus in study.corpora:
        for entry in entries:
            name, parent = entry["name"], entry["parent"]
            runs, parents = corpus.runs(name), corpus.runs(parent)
            seeds = {run["seed"] for run in runs} & {run["seed"] for run in parents}
            if not seeds:
                continue
            runs, parents = ([r for r in rs if r["seed"] in seeds] for rs in (runs, parents))
            ours, theirs = _summary(corpus, runs), _summary(corpus, parents)
            values: list[float | None] = []
            rows = [[parent], [name], ["Difference"]]
            for measure, (_, show, show_gap) in _MEASURES.items():
                value, base = ours[measure], theirs[measure]
                gap = None if value is None or base is None else value - base
                values += [value, base, gap]
                for row, cell in zip(rows, (show(base), show(value), show_gap(gap)), strict=True):
                    row.append(cell)
            overrides = ", ".join(
                f"{key}={value if isinstance(value, str) else json.dumps(value)}"
                for key, value in entry["overrides"].items()
            )
            made_by = corpus.recipe(runs)
            table.record(corpus.name, made_by, name, parent, overrides, len(seeds), *values)
            table.show(Panel(f"{corpus.heading(runs + parents)}: {overrides}", header, rows))
    return table


def _summary(corpus: Corpus, runs: list[Record]) -> dict[str, float | None]:
    summary = {measure: mean(runs, measure) for measure in _MEASURES}
    if models := [model for run in runs if (model := corpus.model_of(run))]:
        summary["seconds"] = fmean(model["seconds"] for model in models)
        losses = [[e["valid_loss"] for e in m["epochs"] if e["valid_loss"]] for m in models]
        summary["valid_loss"] = fmean(map(min, losses)) if all(losses) else None
    return summary
