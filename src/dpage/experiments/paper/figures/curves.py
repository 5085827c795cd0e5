"""Each system's curve of fidelity against diversity: better is up and to the right."""

from matplotlib.figure import Figure

from dpage.experiments.paper.figures.canvas import COLOURS, GREY, blank, nothing, place
from dpage.experiments.paper.identity import DIVERSE_BEAM, DPAGE, PLUS, RERANKED_BEAM
from dpage.experiments.paper.measurements import Study
from dpage.experiments.paper.tables.curves import averaged, by_system
from dpage.experiments.tables.columns import MEASURES

_LOOKS = {  # by kind; sampling is the plain grey one
    PLUS: (COLOURS[1], "o"),
    DPAGE: (COLOURS[0], "s"),
    RERANKED_BEAM: ("#007A59", "D"),
    DIVERSE_BEAM: (COLOURS[3], "^"),
}


def curves(study: Study) -> Figure:
    corpus = next((corpus for corpus in study.real if corpus.curves), None)
    if not corpus:
        return nothing()
    figure = blank(9, 3.95)
    for column, measure in enumerate(["ibleu", "bleu"]):
        axes = place(figure, 0.65 + 4.4 * column, 0.15, 3.8, 2.85)
        for system, seeds in by_system(corpus).items():
            points, (colour, marker) = averaged(seeds), _LOOKS.get(system.kind, (GREY, "v"))
            across, up = ([point[key] for point in points] for key in ("pairwise_bleu", measure))
            ends = " to ".join(f"{points[end]['value']:g}" for end in (0, -1))
            label = f"{system.name} ({seeds[0].knob} {ends})"
            axes.plot(across, up, color=colour, marker=marker, markersize=4, label=label)
            for point, x, y in zip(points, across, up, strict=True):
                if point["value"] == seeds[0].chosen:
                    label = f"{seeds[0].knob} {point['value']:g}, as in the tables"
                    axes.plot(x, y, "o", color=colour, mfc="none", markersize=10, label=label)
        axes.invert_xaxis()
        axes.set_xlabel("Pairwise BLEU between outputs (more diverse →)")
        axes.set_ylabel(f"Mean {MEASURES[measure].heading}")
    handles, _ = axes.get_legend_handles_labels()
    figure.legend(handles=handles, loc="lower center", ncols=3)
    return figure
