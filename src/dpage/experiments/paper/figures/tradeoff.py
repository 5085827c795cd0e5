"""Fidelity against diversity at the featured K: better is up and to the right."""

from dataclasses import replace
from math import floor, log10
from statistics import median

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, NullLocator

from dpage.experiments.paper.figures.canvas import COLOURS, GREY, blank, name_row, nothing, place
from dpage.experiments.paper.figures.labels import name_points
from dpage.experiments.paper.identity import BEAM, COPY, DPAGE, PLUS, Identity
from dpage.experiments.paper.measurements import Corpus, Study, mean, spread, values

_COLOURS = {PLUS: COLOURS[1], DPAGE: COLOURS[0], BEAM: "#007A59"}  # all other kinds are grey
_BLOCK = 3.6


def tradeoff(study: Study) -> Figure:
    corpora = [corpus for corpus in study.real if corpus.with_outputs(study.featured)]
    if not corpora:
        return nothing()
    figure = blank(9, _BLOCK * len(corpora) + 0.3)
    legend: dict[str, Artist] = {}
    for row, corpus in enumerate(corpora):
        systems = [run.identity for run in corpus.with_outputs(study.featured)]
        name_row(figure, corpus.name, _BLOCK * row + 0.05, len(corpora))
        for column, measure in enumerate(["jd", "pairwise_bleu"]):
            axes = place(figure, 0.65 + 4.4 * column, _BLOCK * row + 0.25, 3.8, 2.85)
            _panel(axes, corpus, systems, measure)
            handles, labels = axes.get_legend_handles_labels()
            legend |= zip(labels, handles, strict=True)
    keys = [*_dot_keys(), *legend.values()]
    figure.legend(handles=keys, loc="lower center", ncols=6, handletextpad=0.5, columnspacing=1.4)
    return figure


def _dot_keys() -> list[Artist]:
    dots = [("plain", "o", "white"), ("made distinct", "o", GREY), ("with contrast", "D", GREY)]
    return [
        Line2D([], [], label=text, ls="", marker=shape, ms=5.5, color=GREY, mfc=fill)
        for text, shape, fill in dots
    ]


def _panel(axes: Axes, corpus: Corpus, systems: list[Identity], measure: str) -> None:
    def seeds(system: Identity, measure: str) -> list[float]:
        return values(corpus.seeds(system), measure)

    points = {}
    for system in systems:
        across, up = seeds(system, measure), seeds(system, "bleu")
        if (x := mean(across)) is None or (y := mean(up)) is None:
            continue
        colour = _COLOURS.get(system.kind, "#555555")
        fill = colour if system.distinct or system.contrast else "white"
        shape = "D" if system.contrast else "o"
        axes.plot(x, y, shape, color=colour, markerfacecolor=fill, markersize=5.5, zorder=3)
        if len(across) > 1:
            bars = spread(up), spread(across)
            axes.errorbar(x, y, *bars, "none", ecolor=colour, elinewidth=0.7, zorder=2.5)
        points[system] = (x, y), colour
    backbone = corpus.backbone
    singles = {Identity(COPY): ("copying the source", ":"), backbone: (backbone.name, "--")}
    rules = {one: bleu for one in singles if (bleu := mean(seeds(one, "bleu"))) is not None}
    heights = [y for (_, y), _ in points.values()] + list(rules.values())
    low, high = min(heights, default=0), max(heights, default=0)
    margin = 0.18 * (high - low) or 0.01
    axes.set(ylim=(low - margin, high + margin), ylabel="Mean BLEU")
    xs = [x for (x, _), _ in points.values()]
    if measure == "jd":
        _jd_axis(axes, xs, median([mean(seeds(one, "jd_floor")) or 0 for one in points] or [0]))
    else:
        pad = 0.14 * (max(xs, default=1) - min(xs, default=0)) or 0.05
        axes.set_xlim(max(xs, default=1) + pad, min(xs, default=0) - pad)
        axes.set_xticks([tick for tick in axes.get_xticks() if _shown(axes, tick)])
        axes.set_xlabel("Pairwise BLEU between outputs (more diverse →)")
    for system, bleu in rules.items():
        text, dashes = singles[system]
        axes.axhline(bleu, color=GREY, linewidth=0.7, linestyle=dashes, zorder=0.5, label=text)
    # A line from its plain twin names a distinct system, which spares the crowded corner a label.
    twins = {twin: one for one in points if (twin := replace(one, distinct=True)) != one}
    for twin, system in twins.items():
        if twin in points:
            (end, colour), (start, _) = points[twin], points[system]
            axes.plot([start[0], end[0]], [start[1], end[1]], color=colour, linewidth=1.4, zorder=2)
    named = [system.name for system in points if system not in twins]
    name_points(axes, {one.name: at for one, at in points.items()}, named, list(rules.values()))


def _shown(axes: Axes, bleu: float) -> bool:
    high, low = axes.get_xlim()
    return max(low, -1e-9) <= bleu <= min(high, 1 + 1e-9)


def _jd_axis(axes: Axes, jds: list[float], noise: float) -> None:
    positive = [value for value in (*jds, noise) if value > 0] or [1.0]
    decade = 10.0 ** floor(log10(min(positive)))
    right = 8 * max(positive)
    if 0 in jds:  # identical decoders, which a plain logarithmic axis would lose
        axes.set_xscale("symlog", linthresh=decade, linscale=0.6)
        axes.set_xlim(-0.5 * decade, right)
    else:
        axes.set_xscale("log")
        axes.set_xlim(min(0.8 * decade, min(positive) / 3), right)
    axes.xaxis.set_major_formatter(FuncFormatter(lambda x, _: f"{x:g}".replace("e-0", "e-")))
    axes.xaxis.set_minor_locator(NullLocator())
    axes.set_xlabel("JD between decoders, log scale (more diverse →)")
    if noise:
        label = "below the systems' median JD floor"
        axes.axvspan(axes.get_xlim()[0], noise, color="#EDEDED", lw=0, zorder=0, label=label)
