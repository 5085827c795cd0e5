"""One look for every figure, and files whose bytes depend on the numbers alone."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image  # comes with matplotlib

from dpage.experiments.paper.measurements import Study

# Okabe and Ito's colours, which colour-blind readers can tell apart, with grey for their yellow.
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#222222", "#8C8C8C"]
GREY = "#666666"

Drawing = Callable[[Study], Figure]


@contextmanager
def style() -> Iterator[None]:
    settings = {
        "font.size": 8,
        "axes.titlesize": 8.5,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.linewidth": 0.6,
        "lines.linewidth": 1.1,
        "lines.markersize": 2.5,
        "legend.frameon": False,
        "figure.dpi": 150,
        "pdf.fonttype": 42,
        "text.parse_math": False,  # a corpus's name may hold dollar signs
    }
    # Starting from the default keeps a user's matplotlibrc out of committed files.
    with matplotlib.style.context(["default", settings]):
        yield


def blank(width: float, height: float) -> Figure:
    figure = Figure((width, height))
    FigureCanvasAgg(figure)
    return figure


def place(figure: Figure, left: float, top: float, width: float, height: float) -> Axes:
    """Axes at so many inches from the top left. A layout engine would draw everything twice."""
    across, down = figure.get_size_inches()
    return figure.add_axes(
        (left / across, 1 - (top + height) / down, width / across, height / down)
    )


def name_row(figure: Figure, corpus: str, top: float, rows: int) -> None:
    """Say which corpus a row of panels is of, if there are several. The caption says the rest."""
    if rows > 1:
        across, down = figure.get_size_inches()
        figure.text(0.1 / across, 1 - top / down, corpus, va="top", weight="bold", size=8)


def nothing() -> Figure:
    figure = blank(4, 1)
    figure.text(0.5, 0.5, "Nothing was measured for this figure.", ha="center", va="center")
    return figure


def render(drawing: Drawing, study: Study, stem: Path) -> None:
    """Write the figure as a PNG and as a PDF."""
    stem.parent.mkdir(parents=True, exist_ok=True)
    with style():
        figure = drawing(study)
        pixels, size = FigureCanvasAgg(figure).print_to_buffer()  # type: ignore[no-untyped-call]
        # A palette makes these committed files a third of the size, and they look the same.
        image = Image.frombytes("RGBA", size, pixels).convert("RGB")
        image = image.quantize(method=Image.Quantize.MAXCOVERAGE)
        image.save(stem.with_suffix(".png"), dpi=(figure.dpi,) * 2)
        undated = {"CreationDate": None, "Creator": None, "Producer": None}
        figure.savefig(stem.with_suffix(".pdf"), metadata=undated)
