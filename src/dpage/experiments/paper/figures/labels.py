"""Naming the points of a scatter plot so that no name covers another, or a point."""

from math import cos, sin, tau

from matplotlib.axes import Axes
from matplotlib.path import Path
from matplotlib.transforms import Bbox

Point = tuple[float, float]

_MARKER = 4.5  # in points, as are the reaches
_REACHES = (6, 13, 21, 30, 41, 54, 70, 90)
_DIRECTIONS = [(cos(tau * i / 16), sin(tau * i / 16)) for i in (0, 8, 4, 12, *range(1, 16))]


def name_points(
    axes: Axes, points: dict[str, tuple[Point, str]], names: list[str], rules: list[float]
) -> None:
    """Write `names` by their (point, colour), off the faint lines at heights `rules` if possible.

    Call this last: it works in pixels, so the limits and scales must be final.
    """
    scale = axes.figure.dpi / 72
    pixels = {name: tuple(axes.transData.transform(xy)) for name, (xy, _) in points.items()}
    dots = {name: Bbox([xy, xy]).padded(_MARKER * scale) for name, xy in pixels.items()}
    heights = [axes.transData.transform((axes.get_xlim()[0], y))[1] for y in rules]
    strokes: list[Path] = [
        axes.transData.transform_path(line.get_path())
        for line in axes.lines
        if line.get_linestyle() == "-"
    ]
    taken: list[Bbox] = []
    leaders: list[Point] = []

    def cost(name: str, box: Bbox, reach: float, leader: list[Point]) -> float:
        others = [dot for dot in dots.values() if not dot.contains(*pixels[name])]
        inside = axes.bbox.contains(*box.min) and axes.bbox.contains(*box.max)
        covered = box.count_overlaps([*taken, *dots.values()]) + (not inside)
        crossed = box.count_contains(leaders) + sum(
            b.count_contains(leader) for b in taken + others
        )
        crossed += sum(stroke.intersects_bbox(box, filled=False) for stroke in strokes)
        # A name with no leader must not sit as near to another point as to its own.
        unclear = reach == _REACHES[0] and box.padded(3 * scale).count_overlaps(others)
        struck = sum(box.y0 < y < box.y1 for y in heights)
        return float(1000 * covered + 150 * min(crossed, 2) + 25 * (struck + unclear) + reach)

    def crowd(name: str) -> int:
        return dots[name].padded(25 * scale).count_overlaps(list(dots.values()))

    for name in sorted(names, key=crowd, reverse=True):
        (xy, colour), (x, y) = points[name], pixels[name]
        probe = axes.text(0, 0, name, size=7.5)
        width, height = probe.get_window_extent().padded(scale).size
        probe.remove()
        best: tuple[float, Bbox, list[Point]] | None = None
        for reach in _REACHES:
            if best and best[0] <= reach:
                break
            for dx, dy in _DIRECTIONS:
                left = x + dx * reach * scale - width * (1 - _side(dx)) / 2
                bottom = y + dy * reach * scale - height * (1 - _side(dy)) / 2
                box = Bbox.from_bounds(left, bottom, width, height)
                leader = [(x + dx * r * scale, y + dy * r * scale) for r in range(4, reach + 1, 2)]
                price = cost(name, box, reach, leader)
                if best is None or price < best[0]:
                    best = price, box, leader
        assert best
        _, box, leader = best
        taken.append(box)
        to_data = axes.transData.inverted().transform
        centre = to_data((box.x0 + box.width / 2, box.y0 + box.height / 2))
        axes.text(centre[0], centre[1], name, size=7.5, color=colour, ha="center", va="center")
        if len(leader) > 2:
            leaders += leader
            end = to_data(leader[-1])
            axes.plot([xy[0], end[0]], [xy[1], end[1]], color=colour, linewidth=0.4, zorder=1)


def _side(component: float) -> int:
    return (component > 0.1) - (component < -0.1)
