"""The aims set for D-PAGE+ against beam search, when both must give K distinct outputs."""

from collections.abc import Callable
from functools import partial
from operator import ge, lt
from statistics import fmean

from dpage.config.identity import BEAM, PLUS, Identity
from dpage.report.claims import tenfold
from dpage.report.formats import between, over_seeds, places, scientific, signed, times
from dpage.report.measurements import (
    UNTESTED,
    Corpus,
    Run,
    mean,
    paired,
    paired_interval,
    recipe,
    values,
)
from dpage.report.table import Bold, Table, per_corpus

MET, NOT_MET = "met", "not met"
IN_NOISE, ON_AVERAGE, ONE_SEED = "met, within noise", "met on average only", "met on one seed"

# By measure: what must be true, and its test of our value against the beam's.
CONDITIONS: dict[str, tuple[str, Callable[[float, float], bool]]] = {
    "bleu": ("Mean BLEU at least the beam's", ge),
    "ibleu": ("Mean iBLEU at least the beam's", ge),
    "pairwise_bleu": ("Pairwise BLEU below the beam's", lt),
    "jd": ("JD at least 10 times the beam's", tenfold),
    "net_jd": ("The same, with each JD less its floor", tenfold),
}
_FINE = places(4)


@per_corpus(
    "The aims of D-PAGE+, one by one",
    "Both must give {k} outputs that differ from each other and from the "
    "source. A difference has its standard deviation over seeds, which is the noise of "
    "training. Its interval is the noise of the test set: a paired 95% bootstrap, averaged "
    "over seeds. A condition is met if it is true on each of several seeds, by however little, "
    "and within noise if its interval takes in zero.",
    [
        *("corpus", "recipe", "split", "items", "seeds", "measure", "condition"),
        *("dpage_plus", "beam", "difference", "difference_low", "difference_high"),
        *("seeds_true", "verdict"),
    ],
)
def target(table: Table, corpus: Corpus) -> None:
    systems = [Identity(kind, corpus.featured, distinct=True) for kind in (PLUS, BEAM)]
    runs, beams = map(corpus.seeds, systems)
    where = corpus.name, recipe(runs + beams), corpus.facts["stats"]["split"], corpus.items
    rows = []
    for measure, (text, test) in CONDITIONS.items():
        ours, theirs, gaps = paired(runs, beams, partial(Run.value, measure=measure))
        if not gaps:
            continue
        value, beam, true = fmean(ours), fmean(theirs), sum(map(test, ours, theirs))
        verdict = MET if true == len(gaps) else ON_AVERAGE if test(value, beam) else NOT_MET
        interval = paired_interval(runs, measure)
        if corpus.lacks:
            verdict = UNTESTED
            table.remark(f"{corpus.name} is not tested: {corpus.lacks}.")
        elif verdict == MET and interval and interval[0] < 0 < interval[1]:
            verdict = IN_NOISE
        elif verdict == MET and len(gaps) == 1:
            verdict = ONE_SEED
        gap = value - beam, *(interval or (None, None))
        table.record(*where, len(runs), measure, text, value, beam, *gap, true, verdict)
        if test is tenfold:
            cells = [scientific(value), scientific(beam), times(value, beam)]
        else:
            cells = [_FINE(value), _FINE(beam), over_seeds(gaps, signed(_FINE))]
        cells += [between(interval, signed(_FINE)), f"{true} of {len(gaps)}"]
        rows.append([text, *cells, Bold(verdict)])
    floor = scientific(mean(values(beams, "jd_floor")))
    title = f"{corpus.heading(runs + beams)}: {corpus.conditions}, the beam's JD floor {floor}"
    header = ["Condition", *(one.name for one in systems), "Difference", "Interval", "Seeds"]
    table.show(title, [*header, "Verdict"], rows, "lrrrrrl")
