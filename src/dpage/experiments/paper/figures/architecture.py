"""Figure 1: the featured D-PAGE model, with the sizes and switches that it was trained with."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch

from dpage.experiments.paper.figures.canvas import COLOURS, GREY, blank, nothing, place
from dpage.experiments.paper.identity import DPAGE, Identity
from dpage.experiments.paper.measurements import Record, Study

# All lengths are inches.
_WIDTH, _CELL, _HIGH, _ROW = 8.3, 0.56, 0.26, 0.44
_ENCODER, _DECODER = (1.55, 2.35, 3.15), (4.35, 5.3, 6.25)
_EMBEDDINGS = 1.45
_BLUE, _GREEN, _ORANGE, _PLAIN = "#DCEBF5", "#DDF1E9", "#FBE3D0", "#F0F0F0"

Point = tuple[float, float]


def architecture(study: Study) -> Figure:
    runs = [run for corpus in study.real for run in corpus.first(Identity(DPAGE, study.featured))]
    if not runs:
        return nothing()
    model = runs[0].model
    top = _EMBEDDINGS + _ROW * model["settings"]["layers"]
    height = top + 1.8
    figure = blank(_WIDTH, height)
    axes = place(figure, 0, 0, _WIDTH, height)
    axes.set(xlim=(0, _WIDTH), ylim=(0, height))
    axes.set_axis_off()
    _stacks(axes, model["settings"], top)
    _output(axes, model, top)
    _patterns(axes, model["settings"])
    return figure


def _stacks(axes: Axes, settings: Record, top: float) -> None:
    layers = settings["layers"]
    levels = [_EMBEDDINGS + _ROW * layer for layer in range(1, layers + 1)]
    inputs = ["$x_1$", "$x_2$", "$x_N$", *(f"$[y_{{{t}}};\\,d_k]$" for t in ("0", "1", "M-1"))]
    for x, text in zip(_ENCODER + _DECODER, inputs, strict=True):
        encoding = x in _ENCODER
        _box(axes, (x, _EMBEDDINGS), text, _PLAIN, _CELL if encoding else 0.74)
        for y in levels:
            _box(axes, (x, y), "LSTM", _BLUE if encoding else _GREEN)
            _up(axes, x, y - _ROW, y)
    for y in levels:
        for xs in (_ENCODER, _DECODER):
            both = xs is _ENCODER and settings.get("bidirectional", False)
            for left, right, skips in ((xs[0], xs[1], False), (xs[1], xs[2], True)):
                ends = (left + _CELL / 2, y), (right - _CELL / 2, y)
                _arrow(axes, *ends, both=both, dotted=skips)
        _arrow(axes, (_ENCODER[-1] + _CELL / 2, y), (_DECODER[0] - _CELL / 2, y))
    middle = (levels[0] + top) / 2
    stack = f"{layers} × {settings['hidden']} units"
    direction = "both directions" if settings.get("bidirectional") else "left to right"
    feeding = "with" if settings.get("input_feeding") else "no"
    _note(axes, (0.1, middle), f"Encoder\n{stack}\n{direction}")
    _note(axes, (6.85, middle), f"Decoder\n{stack}\n{feeding} input feeding")
    _note(axes, (0.1, _EMBEDDINGS), f"Word embeddings\nof size {settings['embedding']}")
    _note(axes, (_ENCODER[1], _EMBEDDINGS - 0.3), "source", "center")


def _output(axes: Axes, model: Record, top: float) -> None:
    attention, softmax, words = top + 0.55, top + 1.05, top + 1.55
    wide = _DECODER[-1] - _DECODER[0] + 0.74
    _box(axes, (_DECODER[1], attention), "attention over the source", _PLAIN, wide)
    _box(axes, (_DECODER[1], softmax), f"softmax over {model['vocabulary']:,} words", _PLAIN, wide)
    for x, text in zip(_DECODER, ("$y_1$", "$y_2$", "$y_M$"), strict=True):
        _up(axes, x, top, attention)
        _up(axes, x, attention, softmax)
        _up(axes, x, softmax, words)
        axes.text(x, words, text, ha="center", va="center", size=9, parse_math=True)
    for x in _ENCODER:
        axes.plot([x, x], [top + _HIGH / 2, attention], color=GREY, linewidth=0.8)
    _arrow(axes, (_ENCODER[0], attention), (_DECODER[1] - wide / 2, attention))
    _note(axes, (_ENCODER[1], attention + 0.12), "the encoder's states", "center")
    switches = {"tied": "tied to the embeddings", "copying": "can copy source words"}
    extras = [text for key, text in switches.items() if model["settings"].get(key)]
    _note(axes, (6.85, softmax), "\n".join(extras))
    _note(axes, (6.85, words), "Paraphrase k")


def _patterns(axes: Axes, settings: Record) -> None:
    k, bus, row = settings["patterns"], _EMBEDDINGS - 0.4, 0.4
    shown = [str(j) for j in range(1, k + 1)] if k <= 6 else ["1", "2", "3", "", str(k)]
    xs = [_DECODER[1] + 0.48 * (i - (len(shown) - 1) / 2) for i in range(len(shown))]
    for x, index in zip(xs, shown, strict=True):
        if index:
            _box(axes, (x, row), f"$d_{{{index}}}$", _ORANGE, 0.38)
            axes.plot([x, _DECODER[1]], [row + _HIGH / 2, bus - 0.2], color=COLOURS[1], lw=0.6)
        else:
            _note(axes, (x, row), "…", "center")
    axes.plot([_DECODER[1]] * 2, [bus - 0.2, bus], color=COLOURS[1], lw=0.8)
    axes.plot([_DECODER[0], _DECODER[-1]], [bus, bus], color=COLOURS[1], lw=0.8)
    for x in _DECODER:
        _arrow(axes, (x, bus), (x, _EMBEDDINGS - _HIGH / 2), COLOURS[1])
    _note(axes, (6.85, _EMBEDDINGS), "The previous word,\njoined to pattern k")
    _note(axes, (6.85, row), f"{k} pattern embeddings\nof size {settings['pattern_size']}")
    rule = settings.get("assignment", "min")
    chosen = "with the lowest loss" if rule == "min" else f"that the {rule} rule gives it"
    story = f"Each pair trains the pattern {chosen}.\n"
    story += f"Decoding runs once for each pattern, and gives {k} paraphrases.\n"
    _note(axes, (0.1, row + 0.05), story + "All other weights are shared.")


def _box(axes: Axes, centre: Point, text: str, colour: str, width: float = _CELL) -> None:
    corner = centre[0] - width / 2, centre[1] - _HIGH / 2
    rounded = "round,pad=0,rounding_size=0.04"
    axes.add_patch(FancyBboxPatch(corner, width, _HIGH, rounded, fc=colour, ec=GREY, lw=0.7))
    axes.text(*centre, text, ha="center", va="center", parse_math=True)


def _up(axes: Axes, x: float, below: float, above: float) -> None:
    _arrow(axes, (x, below + _HIGH / 2), (x, above - _HIGH / 2))


def _arrow(
    axes: Axes,
    start: Point,
    end: Point,
    colour: str = GREY,
    *,
    both: bool = False,
    dotted: bool = False,
) -> None:
    look = {"arrowstyle": "<|-|>" if both else "-|>", "color": colour, "linewidth": 0.8}
    look |= {"shrinkA": 0, "shrinkB": 0, "mutation_scale": 7, "ls": ":" if dotted else "-"}
    axes.annotate("", end, start, arrowprops=look)


def _note(axes: Axes, at: Point, text: str, align: str = "left") -> None:
    axes.text(*at, text, ha=align, va="center", size=7.5, color="#333333", linespacing=1.35)
