"""Whether D-PAGE+ beats beam search when both must give K distinct outputs."""

from collections.abc import Callable
from functools import partial
from operator import ge, lt
from statistics import fmean
from typing import NamedTuple

from dpage.report.formats import between, fixed, over_seeds, scientific, signed, times
from dpage.report.measurements import Record, Study, mean, net_jd, paired_interval, score
from dpage.report.table import Bold, Panel, Table
from dpage.report.tables.evidence import conditions

MET, NOT_MET = "met", "not met"
IN_NOISE, ON_AVERAGE = "met, within noise", "met on average only"


def tenfold(ours: float, rival: float) -> bool:
    return ours > 0 and ours >= 10 * rival


class Condition(NamedTuple):
    text: str
    test: Callable[[float, float], bool]  # of our value, then the beam's


CONDITIONS = {
    "bleu": Condition("Mean BLEU at least the beam's", ge),
    "ibleu": Condition("Mean iBLEU at least the beam's", ge),
    "pairwise_bleu": Condition("Pairwise BLEU below the beam's", lt),
    "jd": Condition("JD at least 10 times the beam's", tenfold),
    "net_jd": Condition("The same, with each JD less its floor", tenfold),
}


def target(study: Study) -> Table:
    names = [f"D-PAGE+{study.featured} distinct", f"Beam-{study.featured} distinct"]
    table = Table(
        "D-PAGE+ against beam search",
        f"Both must give {study.featured} outputs that differ from each other and from the "
        "source. A difference has its standard deviation over seeds, which is the noise of "
        "training. Its interval is the noise of the test set: a paired 95% bootstrap, averaged "
        "over seeds. A condition is met if it is true on every seed, and within noise if its "
        "interval takes in zero.",
        [
            *("corpus", "recipe", "split", "seeds", "measure", "condition", "dpage_plus", "beam"),
            *("difference", "difference_low", "difference_high", "seeds_true", "verdict"),
        ],
    )
    for corpus in study.real:
        ours, beams = map(corpus.runs, names)
        where = corpus.name, corpus.recipe(ours + beams), corpus.facts["stats"]["split"], len(ours)
        rows = []
        for measure, (text, test) in CONDITIONS.items():
            if not (pairs := _by_seed(ours, beams, measure)):
                continue
            value, beam = map(fmean, zip(*pairs, strict=True))
            true = sum(test(*pair) for pair in pairs)
            verdict = MET if true == len(pairs) else ON_AVERAGE if test(value, beam) else NOT_MET
            interval = paired_interval(ours, measure)
            if verdict == MET and interval and interval[0] < 0 < interval[1]:
                verdict = IN_NOISE
            gap = value - beam, *(interval or (None, None))
            table.record(*where, measure, text, value, beam, *gap, true, verdict)
            if test is tenfold:
                cells = [scientific(value), scientific(beam), times(value, beam)]
            else:
                gaps = [a - b for a, b in pairs]
                cells = [fixed(value, 4), fixed(beam, 4), over_seeds(gaps, _fine)]
            cells += [between(interval, _fine), f"{true} of {len(pairs)}"]
            rows.append([text, *cells, Bold(verdict)])
        floor = scientific(mean(beams, "jd_floor"))
        title = f"{corpus.heading(ours + beams)}: {conditions(corpus)}, the beam's JD floor {floor}"
        header = ["Condition", *names, "Difference", "Interval", "Seeds", "Verdict"]
        table.show(Panel(title, header, rows, "lrrrrrl"))
    return table


_fine = partial(signed, places=4)


def _by_seed(ours: list[Record], beams: list[Record], measure: str) -> list[tuple[float, float]]:
    def value(run: Record) -> float | None:
        return net_jd(run["metrics"]) if measure == "net_jd" else score(run, measure)

    theirs = {run["seed"]: value(run) for run in beams}
    pairs = [(value(run), theirs.get(run["seed"])) for run in ours]
    return [(a, b) for a, b in pairs if a is not None and b is not None]
