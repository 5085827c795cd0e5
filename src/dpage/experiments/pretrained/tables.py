"""What patterns add to a pretrained model."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean
from typing import Any

from dpage.experiments.pretrained.settings import OUTPUTS
from dpage.experiments.tables.columns import SYSTEM, Column
from dpage.experiments.tables.formats import between, count, fixed, percent, places, signed
from dpage.experiments.tables.table import Table
from dpage.metrics.summary import IBLEU_ALPHA, paired_difference, score

Rows = list[list[str]]

RESAMPLES = 1000
COPYING = "copying"
NAMES = {
    "lstm": "LSTM",
    "beam": "no patterns, beam",
    "diverse": "no patterns, diverse beam",
    "sampling": "no patterns, sampling",
    "min": "patterns, the paper's rule (min)",
    "measured": "patterns, ours (measured)",
}
BASELINES = (COPYING, "lstm", "beam", "diverse", "sampling")

_GAPS = ("ibleu", "pairwise_bleu")  # by which ours is set against its nearest rivals
_SIGNED = signed(fixed)
_REWRITES = Column("rewrites", "Rewrites a text", places(2))
_SCORES: list[Column | str] = [
    Column("copies", "Is the source", percent),
    Column("bleu", "BLEU", fixed),
    Column("self_bleu", "BLEU against the source", fixed),
    Column("pairwise_bleu", "Pairwise BLEU", fixed),
    Column("ibleu", "iBLEU", fixed),
]


@dataclass(frozen=True)
class System:
    sources: list[str]
    references: Rows
    pairs: int  # that it was trained on
    steps: int
    beam: int
    alone: Rows | None  # each pattern's own best output, if it has patterns
    given: Sequence[Sequence[str | None]]  # what a user gets, with None for each gap
    filled: Rows

    @property
    def rewrites(self) -> float:
        return fmean(sum(map(bool, row)) for row in self.given)

    @property
    def copied(self) -> Rows:
        return [[source] * OUTPUTS for source in self.sources]

    @property
    def with_sources(self) -> Rows:
        """With the source in each gap."""
        rows = zip(self.sources, self.given, strict=True)
        return [[text or source for text in row] for source, row in rows]

    @property
    def agreement(self) -> float | None:
        pairs = (pair for row in self.alone or () for pair in combinations(row, 2))
        return fmean(first == second for first, second in pairs) if self.alone else None

    def scores(self, outputs: Rows) -> dict[str, float]:
        found = score(self.sources, outputs, self.references)
        means = {key: fmean(found[key]) for key in ("bleu", "self_bleu", "ibleu")}
        return means | {key: found[key] for key in ("copies", "pairwise_bleu")}

    def gain(self, outputs: Rows, over: Rows) -> dict[str, Any]:
        return paired_difference(self.sources, outputs, over, self.references, resamples=RESAMPLES)


def compared(systems: dict[str, System]) -> Table:
    ours = systems["measured"]
    outputs = {COPYING: ours.copied} | {name: systems[name].filled for name in NAMES}
    scores = {name: ours.scores(rows) for name, rows in outputs.items()}
    best = max(BASELINES, key=lambda name: scores[name]["ibleu"])
    table = Table(
        "What patterns add to a pretrained model",
        f"Each system has {OUTPUTS * ours.beam} candidates, the same meaning check and the same "
        "choice. Rewrites a text counts what a user gets. Each gap is then filled with the "
        "likeliest wording left, even if the check refused it, or else with the source, so that "
        f"{OUTPUTS} outputs are scored for every source. iBLEU has α = {IBLEU_ALPHA}. Intervals "
        "hold 95% of a paired bootstrap over sources; each model was trained once.",
        [
            *(SYSTEM, Column("pairs", "Pairs", count), Column("steps", "Steps", count)),
            *(_REWRITES, *_SCORES, *_gain_columns("Over the best baseline")),
            Column("ibleu_with_sources", "iBLEU with the source in each gap", fixed),
            Column("agreement", "Two patterns alone agree", percent),
            *(f"ours_minus_{key}{end}" for key in _GAPS for end in ("", "_low", "_high")),
        ],
    )
    table.remark(f"The best baseline is {NAMES.get(best, best)}.")
    rows = []
    for name, own in outputs.items():
        row: dict[str, Any] = {"system": NAMES.get(name, name), **scores[name]}
        if system := systems.get(name):
            row |= {"pairs": system.pairs, "steps": system.steps, "rewrites": system.rewrites}
            row["ibleu_with_sources"] = ours.scores(system.with_sources)["ibleu"]
            row["agreement"] = system.agreement
        if name in (best, "min"):
            gaps = ours.gain(ours.filled, own)
            for key in _GAPS:
                low, high = gaps[key]["interval"]
                ends = {"": gaps[key]["value"], "_low": low, "_high": high}
                row |= {f"ours_minus_{key}{end}": value for end, value in ends.items()}
            ibleu, pairwise = (
                f"{_SIGNED(gaps[key]['value'])} ({between(gaps[key]['interval'], _SIGNED)})"
                for key in _GAPS
            )
            table.remark(f"Ours minus {row['system']}: iBLEU {ibleu}, pairwise BLEU {pairwise}.")
        rows.append(row | (_gain(ours.gain(own, outputs[best])) if name != best else {}))
    _show(table, f"{len(ours.sources):,} test sources", rows)
    return table


def whole_test(ours: System) -> Table:
    assert ours.alone
    table = Table(
        "Ours on the whole test set",
        f"What dpage paraphrase gives with a beam of {ours.beam} and each text taken whole, after "
        f"{ours.steps:,} steps on {ours.pairs:,} pairs. The source fills each gap. Intervals hold "
        "95% of a paired bootstrap over sources.",
        [SYSTEM, _REWRITES, *_SCORES, *_gain_columns("Over copying")],
    )
    rows: list[dict[str, Any]] = [{"system": COPYING, **ours.scores(ours.copied)}]
    for name, outputs, rewrites in (
        ("ours, with --min-meaning 0", ours.with_sources, ours.rewrites),
        ("ours, with --no-distinct", ours.alone, None),
    ):
        gain = _gain(ours.gain(outputs, ours.copied))
        rows.append({"system": name, "rewrites": rewrites, **ours.scores(outputs), **gain})
    _show(table, f"{len(ours.sources):,} test sources", rows)
    return table


def _gain_columns(heading: str) -> list[Column]:
    headings = {"gain": heading, "gain_low": "From", "gain_high": "To"}
    return [Column(key, text, _SIGNED) for key, text in headings.items()]


def _gain(difference: dict[str, Any]) -> dict[str, float]:
    low, high = difference["ibleu"]["interval"]
    return {"gain": difference["ibleu"]["value"], "gain_low": low, "gain_high": high}


def _show(table: Table, title: str, rows: list[dict[str, Any]]) -> None:
    table.show_records(title, [table.record(*map(row.get, table.keys)) for row in rows])
