"""Whether the rows that `dpage augment` adds help a classifier more than cheaper ones do."""

from collections.abc import Sequence
from operator import sub
from statistics import fmean
from typing import Any

from scipy import stats

from dpage.experiments.tables.columns import Column
from dpage.experiments.tables.formats import places, signed
from dpage.experiments.tables.table import Table

BASELINES = NONE, REPEATED, SWAPPED = "none", "repetition", "swaps"
DPAGE = "dpage"

Record = dict[str, Any]  # a classifier and a number of examples, with each condition's outcome

_CASE = Column("classifier", "Classifier"), Column("examples", "Examples a label")
_TENTHS, _POINTS = places(1), signed(places(1))


def gains(records: list[Record], data: str, model: str) -> Table:
    table = Table(
        "Augmenting a few examples of each label",
        "Accuracy on the test file in per cent, averaged over the draws. The gain is dpage's, in "
        "points, over the baseline that did best on the test file. Its interval is a paired 95% "
        "t interval over the draws, so it leaves out the noise of the test file.",
        [
            *_CASE,
            *(Column(name, name, _TENTHS) for name in (*BASELINES, DPAGE)),
            Column("best_baseline", "Best baseline"),
            Column("gain", "Gain", _POINTS),
            Column("gain_low", "From", _POINTS),
            Column("gain_high", "To", _POINTS),
        ],
    )
    rows = []
    for record in records:
        scores = {name: _per_cent(record["conditions"][name]) for name in (*BASELINES, DPAGE)}
        means = {name: fmean(own) for name, own in scores.items()}
        best = max(BASELINES, key=means.__getitem__)
        gain = _with_interval(list(map(sub, scores[DPAGE], scores[best])))
        case = record["classifier"], record["examples"]
        rows.append(table.record(*case, *means.values(), best, *gain))
    table.show_records("Mean accuracy", rows)
    better = sum(row["gain_low"] > 0 for row in rows)
    worse = sum(row["gain_high"] < 0 for row in rows)
    least, most = (_POINTS(end(row["gain"] for row in rows)) for end in (min, max))
    table.conclusion = (
        f"Rewrites by {model} were added to a few examples of each label of {data}. Against the "
        f"best cheaper baseline they change a classifier's accuracy by {least} to {most} points. "
        f"They clearly help in {better} of the {len(rows)} cases, and clearly harm in {worse}."
    )
    return table


def conditions(records: list[Record]) -> Table:
    table = Table(
        "Each condition of the trial of augmenting",
        "The option and C are those with the best accuracy on the held-out training texts, "
        "averaged over the draws. Accuracies are in per cent.",
        [
            *_CASE,
            Column("condition", "Condition"),
            Column("option", "Option"),
            Column("c", "C", "{:g}".format),
            Column("added", "Rows added", places(0)),
            Column("held_out", "Held out", _TENTHS),
            *(
                Column(f"draw_{n}", f"Test, draw {n}", _TENTHS)
                for n, _ in enumerate(records[0]["conditions"][DPAGE]["accuracy"], 1)
            ),
        ],
    )
    rows = [
        table.record(
            *(record["classifier"], record["examples"], name, own["option"], own["c"]),
            *(fmean(own["added"]), 100 * own["held_out"], *_per_cent(own)),
        )
        for record in records
        for name, own in record["conditions"].items()
    ]
    table.show_records("As tuned", rows)
    return table


def _per_cent(outcome: Record) -> list[float]:
    return [100 * accuracy for accuracy in outcome["accuracy"]]


def _with_interval(gaps: Sequence[float]) -> tuple[float, float, float]:
    mean, margin = fmean(gaps), float(stats.t.ppf(0.975, len(gaps) - 1) * stats.sem(gaps))
    return mean, mean - margin, mean + margin
