"""Whether D-PAGE+ beats beam search when both must give K distinct outputs."""

from collections.abc import Callable

from dpage.report.formats import MISSING, scientific, signed, times
from dpage.report.measurements import Record, Study, mean
from dpage.report.table import Bold, Panel, Table
from dpage.report.tables.evidence import MEASURES, conditions

MET, NOT_MET = "met", "not met"

# Each test takes our mean, then the beam's.
CONDITIONS: dict[str, tuple[str, Callable[[float, float], bool]]] = {
    "bleu": ("Mean BLEU at least the beam's", lambda ours, beam: ours >= beam),
    "ibleu": ("Mean iBLEU at least the beam's", lambda ours, beam: ours >= beam),
    "pairwise_bleu": ("Pairwise BLEU below the beam's", lambda ours, beam: ours < beam),
    "jd": ("JD at least 10 times the beam's", lambda ours, beam: ours > 0 and ours >= 10 * beam),
}


def target(study: Study) -> Table:
    names = [f"D-PAGE+{study.featured} distinct", f"Beam-{study.featured} distinct"]
    table = Table(
        "D-PAGE+ against beam search",
        f"Both must give {study.featured} outputs that differ from each other and from the "
        "source. Each condition is judged on the mean over seeds. The interval is a paired 95% "
        "bootstrap of the difference; with several seeds it spans all of theirs.",
        [
            *("corpus", "recipe", "split", "seeds", "measure", "condition", "dpage_plus", "beam"),
            *("difference", "difference_low", "difference_high", "verdict"),
        ],
    )
    for corpus in study.real:
        ours, beams = map(corpus.runs, names)
        where = corpus.name, corpus.recipe(ours + beams), corpus.facts["stats"]["split"], len(ours)
        rows = []
        for measure, (condition, test) in CONDITIONS.items():
            value, beam = mean(ours, measure), mean(beams, measure)
            if value is None or beam is None:
                continue
            verdict = MET if test(value, beam) else NOT_MET
            low, high = _interval(ours, measure)
            table.record(*where, measure, condition, value, beam, value - beam, low, high, verdict)
            show = MEASURES[measure][1]
            gap = times(value, beam) if measure == "jd" else signed(value - beam)
            interval = MISSING if low is None else f"{signed(low)} to {signed(high)}"
            rows.append([condition, show(value), show(beam), gap, interval, Bold(verdict)])
        floor = scientific(mean(beams, "jd_floor"))
        title = f"{corpus.heading(ours + beams)}: {conditions(corpus)}, the beam's JD floor {floor}"
        header = ["Condition", *names, "Difference", "Interval", "Verdict"]
        table.show(Panel(title, header, rows, "lrrrrl"))
    return table


def _interval(runs: list[Record], measure: str) -> tuple[float, float] | tuple[None, None]:
    differences = [(run["metrics"].get("versus") or {}).get(measure) for run in runs]
    ends = [end for difference in differences if difference for end in difference["interval"]]
    return (min(ends), max(ends)) if ends else (None, None)
