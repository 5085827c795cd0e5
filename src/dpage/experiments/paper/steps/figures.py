"""Draw a target's figures, from its measurements."""

from pathlib import Path

from dpage.experiments.paper.figures.architecture import architecture
from dpage.experiments.paper.figures.canvas import Drawing, render
from dpage.experiments.paper.figures.curves import curves
from dpage.experiments.paper.figures.tradeoff import tradeoff
from dpage.experiments.paper.figures.training import losses, shares
from dpage.experiments.paper.measurements import Study, read_measurements

FIGURES: dict[str, dict[str, Drawing]] = {  # by target, and then by the name of the files
    "all": {
        "figures/figure1": architecture,
        "figures/figure2": shares,
        "figures/tradeoff": tradeoff,
        "figures/losses": losses,
    },
    "comparison": {"curves": curves, "tradeoff": tradeoff},
}


def figures(out: Path, measurements: Path) -> None:
    found = read_measurements(measurements)
    study = Study.read(found)
    for stem, drawing in FIGURES[found["target"]].items():
        render(drawing, study, out / stem)
