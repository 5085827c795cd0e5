"""D-PAGE+ against beam search, when both must give K distinct outputs."""

from collections.abc import Callable
from functools import partial
from operator import ge, lt
from statistics import fmean

from dpage.experiments.paper.identity import BEAM, PLUS, Identity
from dpage.experiments.paper.measurements import (
    UNTESTED,
    Corpus,
    Run,
    paired,
    paired_interval,
    recipe,
    spread,
)
from dpage.experiments.paper.tables.per_corpus import per_corpus
from dpage.experiments.tables.formats import between, over_seeds, places, signed
from dpage.experiments.tables.table import Bold, Table

MARGIN = 0.01  # one point of BLEU: a smaller gap is no reason to prefer a system
MET, NOT_MET = "met", "not met"
IN_NOISE, ON_AVERAGE, ONE_SEED = "met, within noise", "met on average only", "met on one seed"

# By measure: what must be true, and its test of our value against the beam's.
CONDITIONS: dict[str, tuple[str, Callable[[float, float], bool]]] = {
    "bleu": ("Mean BLEU at least the beam's", ge),
    "ibleu": ("Mean iBLEU at least the beam's", ge),
    "pairwise_bleu": ("Pairwise BLEU below the beam's", lt),
}
_FINE = places(4)


@per_corpus(
    "D-PAGE+ and the beam, both made distinct",
    "Both must give {k} outputs that differ from each other and from the "
    "source. A difference has its standard deviation over seeds, which is the noise of "
    "training. Its interval is the noise of the test set: a paired 95% bootstrap, averaged "
    "over seeds. A condition is met if it is true on each of several seeds, by however little, "
    "and within noise if it fails at an end of its interval.",
    [
        *("corpus", "recipe", "split", "items", "seeds", "measure", "condition"),
        *("dpage_plus", "beam", "difference", "difference_low", "difference_high"),
        *("seeds_true", "verdict", "difference_sd"),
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
        interval = paired_interval(runs, measure)
        judged = verdict(table, corpus, ours, theirs, test, interval)
        gap = value - beam, *(interval or (None, None))
        table.record(
            *where, len(runs), measure, text, value, beam, *gap, true, judged, spread(gaps)
        )
        cells = [_FINE(value), _FINE(beam), over_seeds(gaps, signed(_FINE))]
        cells += [between(interval, signed(_FINE)), f"{true} of {len(gaps)}"]
        rows.append([text, *cells, Bold(judged)])
    title = f"{corpus.heading(runs + beams)}: {corpus.conditions}"
    header = ["Condition", *(one.name for one in systems), "Difference", "Interval", "Seeds"]
    table.show(title, [*header, "Verdict"], rows, "lrrrrrl")


def verdict(
    table: Table,
    corpus: Corpus,
    ours: list[float],
    theirs: list[float],
    test: Callable[[float, float], bool],
    interval: list[float] | None,
) -> str:
    """On a condition, from each seed's values. Why it is not tested goes below the table."""
    if corpus.lacks:
        table.remark(f"{corpus.name} is not tested: {corpus.lacks}.")
        return UNTESTED
    if not all(map(test, ours, theirs)):
        return ON_AVERAGE if test(fmean(ours), fmean(theirs)) else NOT_MET
    # An end of the interval at which the condition fails.
    if any(not test(fmean(theirs) + end, fmean(theirs)) for end in interval or ()):
        return IN_NOISE
    return ONE_SEED if len(ours) == 1 else MET
