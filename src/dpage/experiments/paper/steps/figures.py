"""Draw a target's figures, from its measurements."""

from collections.abc import Callable
from pathlib import Path

from dpage.experiments.paper.figures import captions
from dpage.experiments.paper.figures.architecture import architecture
from dpage.experiments.paper.figures.canvas import Drawing, render
from dpage.experiments.paper.figures.captions import CAPTIONS, Caption
from dpage.experiments.paper.figures.curves import curves
from dpage.experiments.paper.figures.tradeoff import tradeoff
from dpage.experiments.paper.figures.training import losses, shares
from dpage.experiments.paper.measurements import Study, read_measurements
from dpage.files import write_json

Figures = dict[str, tuple[Drawing, Callable[[Study], Caption]]]  # by the stem of their files

_TRADEOFF: Figures = {"tradeoff": (tradeoff, captions.tradeoff)}
FIGURES: dict[str, Figures] = {  # by target
    "all": {
        "figure1": (architecture, captions.architecture),
        "figure2": (shares, captions.shares),
        **_TRADEOFF,
        "losses": (losses, captions.losses),
    },
    "comparison": {"curves": (curves, captions.curves), **_TRADEOFF},
}


def figures(out: Path, measurements: Path) -> None:
    found = read_measurements(measurements)
    study, target = Study.read(found), found["target"]
    folder, texts = out / "figures" if target == "all" else out, {}
    for stem, (drawing, caption) in FIGURES[target].items():
        render(drawing, study, folder / stem)
        texts[stem] = dict(zip(("title", "caption"), caption(study), strict=True))
    write_json(folder / CAPTIONS, texts)
