"""What happened in training, from the first seed: the patterns' shares (Figure 2) and the loss."""

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from dpage.experiments.paper import published
from dpage.experiments.paper.figures.canvas import COLOURS, GREY, blank, name_row, nothing, place
from dpage.experiments.paper.figures.captions import BATCHES
from dpage.experiments.paper.identity import DPAGE
from dpage.experiments.paper.measurements import Study

_EQUAL, _THEIRS = "1/K", f"the paper's own level with five patterns, {published.SHARE}"
_DASHES = ["-", "--", ":", "-."]


def shares(study: Study) -> Figure:
    blocks = [
        (corpus.name, [run.model for run in runs])
        for corpus in study.real
        if (runs := corpus.of_kind(DPAGE))
    ]
    if not blocks:
        return nothing()
    columns = max(len(models) for _, models in blocks)
    patterns = max(model["settings"]["patterns"] for _, models in blocks for model in models)
    width = max(7.0, 0.3 + 2.0 * columns)
    pitch, block = (width - 0.3) / columns, 3.7
    figure = blank(width, block * len(blocks) + 0.1 + 0.2 * ((patterns - 1) // 8 + 2))
    legend: dict[str, Artist] = {}
    for row, (corpus, models) in enumerate(blocks):
        name_row(figure, corpus, block * row + 0.03, len(blocks))
        for column, model in enumerate(models):
            series = {
                "Batch": model["batch_shares"][:BATCHES],
                "Epoch": [epoch["shares"] for epoch in model["epochs"]],
            }
            for level, (unit, steps) in enumerate(series.items()):
                top = block * row + 0.4 + 1.7 * level
                axes = place(figure, 0.6 + pitch * column, top, pitch - 0.45, 1.2)
                _shares(axes, steps, model["settings"]["patterns"])
                axes.set(xlabel=unit, ylabel="" if column else "Share of pairs won")
                axes.set_title("" if level else model["name"])
                if unit == "Epoch":
                    axes.axhline(published.SHARE, color="#8A6D1A", lw=1.3, ls=":", label=_THEIRS)
                legend |= {str(line.get_label()): line for line in axes.lines}
    levels = {label: legend.pop(label) for label in (_EQUAL, _THEIRS)}
    for keys, inches in ((legend, 0.2), (levels, 0)):
        at = 0.5, inches / figure.get_figheight()
        figure.legend(keys.values(), keys, loc="lower center", bbox_to_anchor=at, ncols=8)
    return figure


def _shares(axes: Axes, steps: list[list[float]], k: int) -> None:
    axes.axhline(1 / k, color=GREY, linewidth=0.7, linestyle="--", label=_EQUAL)
    for i, values in enumerate(zip(*steps, strict=True)):
        _line(axes, range(1, len(steps) + 1), values, i, f"D{i + 1}")
    highest = max((share for step in steps for share in step), default=0)
    axes.set_ylim(0, min(1.03, max(2 / k, 1.2 * published.SHARE, 1.08 * highest)))
    _whole_steps(axes, len(steps))


def losses(study: Study) -> Figure:
    corpora = [corpus for corpus in study.corpora if any(run.model for run in corpus.runs)]
    if not corpora:
        return nothing()
    block = 2.35
    figure = blank(8.2, block * len(corpora))
    for row, corpus in enumerate(corpora):
        runs = [run for run in corpus.systems() if run.model]
        models = {run.model["name"]: run.model for run in runs}.values()
        name_row(figure, corpus.name, block * row + 0.1, len(corpora))
        for column, (key, title) in enumerate([("train", "Training"), ("valid", "Validation")]):
            axes = place(figure, 0.65 + 3.35 * column, block * row + 0.4, 2.7, 1.5)
            for i, model in enumerate(models):
                values = tuple(epoch[f"{key}_loss"] for epoch in model["epochs"])
                _line(axes, range(1, len(values) + 1), values, i, model["name"])
            axes.set(xlabel="Epoch", ylabel=f"{title} loss")
            _whole_steps(axes, max(len(model["epochs"]) for model in models))
        axes.legend(loc="center left", bbox_to_anchor=(1.03, 0.5), labelspacing=0.3)
    return figure


def _line(axes: Axes, steps: range, values: tuple[float, ...], index: int, label: str) -> None:
    lap, colour = divmod(index, len(COLOURS))
    dashes = _DASHES[lap % len(_DASHES)]
    axes.plot(steps, values, color=COLOURS[colour], linestyle=dashes, marker="o", label=label)


def _whole_steps(axes: Axes, steps: int) -> None:
    axes.set_xlim(0.6, max(steps, 1) + 0.4)
    axes.xaxis.set_major_locator(MaxNLocator(5, integer=True, min_n_ticks=1))
    axes.yaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
