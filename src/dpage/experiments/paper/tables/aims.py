"""Whether the patterns of D-PAGE+ differ by themselves, and at what cost in fidelity."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from operator import ge, le
from statistics import fmean
from typing import NamedTuple

from dpage.experiments.paper.identity import (
    BEAM,
    DIVERSE_BEAM,
    PLUS,
    RERANKED_BEAM,
    SAMPLING,
    Identity,
)
from dpage.experiments.paper.measurements import (
    FEWEST_ITEMS,
    UNTESTED,
    Corpus,
    Curve,
    Record,
    Run,
    paired,
    paired_interval,
    values,
)
from dpage.experiments.paper.tables.curves import by_system, heading
from dpage.experiments.paper.tables.per_corpus import per_corpus
from dpage.experiments.paper.tables.target import MARGIN, verdict
from dpage.experiments.tables.formats import Show, between, fixed, percent, signed
from dpage.experiments.tables.table import Bold, Table

MOST_AGREEMENT = 0.1
PAIRWISE_LEAD = 0.05


def _below_by(lead: float) -> Callable[[float, float], bool]:
    return lambda ours, theirs: ours <= theirs - lead


_AGAINST_BEAM: dict[str, tuple[str, Callable[[float, float], bool], Show]] = {
    "cut_or_padded": ("Cuts or pads no more than {}", le, percent),
    "pairwise_bleu": (
        f"Pairwise BLEU {PAIRWISE_LEAD} or more below {{}}'s",
        _below_by(PAIRWISE_LEAD),
        fixed,
    ),
    "ibleu": ("iBLEU at least {}'s", ge, fixed),
}


class Aim(NamedTuple):
    key: str  # a measure, or the kind of system whose curve is to be beaten
    text: str
    ours: list[float]  # by seed
    theirs: list[float]
    test: Callable[[float, float], bool]
    show: Show = fixed
    interval: list[float] | None = None
    lacks: str = ""  # why it can carry no verdict


@per_corpus(
    "Patterns that differ by themselves",
    "D-PAGE+{k} with contrast, each pattern asked alone. An aim is met if it is true on every "
    "seed. The interval is a paired 95% bootstrap of the difference, averaged over seeds. "
    "RerankedBeam is the strongest baseline, and the only rival here that gets the same help. A "
    "rival that never reaches our iBLEU is taken at its most faithful point.",
    [
        *("corpus", "seeds", "aim", "condition", "dpage_plus", "rival"),
        *("difference_low", "difference_high", "seeds_true", "verdict"),
    ],
)
def aims(table: Table, corpus: Corpus) -> None:
    runs = corpus.seeds(Identity(PLUS, corpus.featured, contrast=True))
    if not runs:
        return
    panels = {f"{corpus.heading(runs)}: {corpus.conditions}": _against_beam(corpus, runs)}
    if corpus.curves:
        panels[heading(corpus)] = _against_curves(corpus)
    for title, found in panels.items():
        rows = []
        for key, text, ours, theirs, test, show, interval, lacks in found:
            true = sum(map(test, ours, theirs))
            rival = fmean(theirs)
            judged = UNTESTED if lacks else verdict(table, corpus, ours, theirs, test, interval)
            table.remark(lacks)
            numbers = fmean(ours), rival, *(interval or (None, None)), true
            table.record(corpus.name, len(ours), key, text, *numbers, judged)
            cells = [show(fmean(ours)), show(rival), between(interval, signed(show))]
            rows.append([text, *cells, f"{true} of {len(ours)}", Bold(judged)])
        header = ["Aim", "Ours", "Rival or limit", "Interval", "Seeds", "Verdict"]
        table.show(title, header, rows, "lrrrrl")


def _against_beam(corpus: Corpus, runs: list[Run]) -> Iterator[Aim]:
    beam = Identity(BEAM, corpus.featured)
    if agreement := values(runs, "agreement"):
        limit = [MOST_AGREEMENT] * len(agreement)
        yield Aim("agreement", "Two patterns seldom agree", agreement, limit, le, percent)
    for key, (text, test, show) in _AGAINST_BEAM.items():
        ours, theirs, _ = paired(runs, corpus.seeds(beam), partial(Run.value, measure=key))
        if ours:
            interval = paired_interval(runs, key)
            yield Aim(key, text.format(beam.name), ours, theirs, test, show, interval)


def _against_curves(corpus: Corpus) -> Iterator[Aim]:
    curves, k = by_system(corpus), corpus.featured
    own = curves[Identity(PLUS, k, contrast=True)]
    points = [next(p for p in curve.points if p["value"] == curve.chosen) for curve in own]
    ours, test = [point["pairwise_bleu"] for point in points], _below_by(MARGIN)
    for rival in (Identity(kind, k) for kind in (DIVERSE_BEAM, SAMPLING, RERANKED_BEAM)):
        pairs = list(zip(curves[rival], points, strict=True))
        theirs = [lowest_pairwise(curve, point["ibleu"]) for curve, point in pairs]
        lacks = ""
        if points[0]["items"] < FEWEST_ITEMS:
            lacks = f"A verdict needs curves of {FEWEST_ITEMS} test items."
        elif all(map(test, ours, theirs)) and any(_ends_early(*pair) for pair in pairs):
            lacks = f"{rival.name}'s curve ends above our iBLEU: give its knob higher values."
        text = f"Pairwise BLEU {MARGIN} or more below {rival.name}'s at no lower iBLEU"
        yield Aim(rival.kind, text, ours, theirs, test, lacks=lacks)


def _ends_early(curve: Curve, ours: Record) -> bool:
    return all(point["ibleu"] > ours["ibleu"] for point in curve.points)


def lowest_pairwise(curve: Curve, ibleu: float) -> float:
    """Of the places on the curve with at least this iBLEU, or else of its most faithful point."""
    points = [(point["ibleu"], point["pairwise_bleu"]) for point in curve.points]
    reached = [diversity for fidelity, diversity in points if fidelity >= ibleu]
    for (a, at_a), (b, at_b) in pairwise(points):
        if min(a, b) < ibleu < max(a, b):  # between its points it runs straight
            reached.append(at_a + (at_b - at_a) * (ibleu - a) / (b - a))
    return float(min(reached, default=max(points)[1]))
