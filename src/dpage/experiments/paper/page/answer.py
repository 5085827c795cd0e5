"""The page's one answer on D-PAGE+ against beam search, from the strongest evidence that it has."""

from typing import Any, NamedTuple

from dpage.experiments.paper.identity import BEAM, PLUS, RERANKED_BEAM, Identity
from dpage.experiments.paper.measurements import FEWEST_ITEMS, UNTESTED
from dpage.experiments.paper.page.exhibits import Exhibit
from dpage.experiments.paper.tables.target import MARGIN, MET, ONE_SEED
from dpage.experiments.tables.columns import MEASURES, Column
from dpage.experiments.tables.formats import count, fixed, percent, signed
from dpage.experiments.tables.table import Bold, Table

AHEAD, BEHIND, LEVEL, UNCLEAR = "ahead", "behind", "level", "unclear"
_BETTER = {"bleu": +1, "ibleu": +1, "pairwise_bleu": -1}
_GAP = ("difference", "difference_low", "difference_high")
_PLAIN = ("duplicates", "copies")  # of D-PAGE+ without distinct

Rows = list[dict[str, Any]]  # of target.csv, for one corpus


class Answer(NamedTuple):
    target: str  # whose evidence it is
    sentence: str
    table: Table


def answer(groups: dict[str, dict[str, Exhibit]], k: int) -> Answer:
    trials: dict[tuple[str, str], Rows] = {}
    for target in ("comparison", "all"):
        for row in groups[target]["target"].rows if target in groups else ():
            if row["measure"] in _BETTER:
                trials.setdefault((target, row["corpus"]), []).append(row)
    table = _empty(k)
    if not trials:
        return Answer("all", "D-PAGE+ was not tested against beam search.", table)
    ranked = sorted(trials.items(), key=lambda trial: _strength(trial[1][0]), reverse=True)
    (target, corpus), rows = ranked[0]
    systems = {(row["corpus"], row["system"]): row for row in groups[target]["evidence"].rows}
    plain = [systems.get((corpus, Identity(PLUS, k).name), {}).get(key) for key in _PLAIN]
    shown = []
    for row in rows:
        numbers = [row[key] for key in (*_GAP, "dpage_plus", "beam")]
        seeds = " on one seed" * (row["seeds"] == 1 and _standing(row) != UNTESTED)
        heading = MEASURES[row["measure"]].heading
        shown.append(table.record(corpus, heading, *numbers, Bold(_standing(row) + seeds), *plain))
    table.show_records(f"{_evidence(rows[0])}, from snakemake {target}", shown, align="lrrrrrl")
    if None not in plain:
        repeats, copies = map(percent, plain)
        table.remark(
            f"Without distinct, {repeats} of D-PAGE+'s outputs repeat another and {copies} "
            "copy the source."
        )
    if _standing(rows[0]) == UNTESTED:
        table.remark(f"A verdict needs {FEWEST_ITEMS} test items, an interval, and BLEU above 0.")
    told = {corpus}
    for (_, other), weaker in ranked:
        if other not in told:
            told.add(other)
            table.remark(f"On {_evidence(weaker[0])}, D-PAGE+ is {_in_words(weaker)}.")
    aims = groups[target]["aims"].rows if "aims" in groups[target] else []
    alone = _with_contrast({row["aim"]: row["verdict"] for row in aims if row["corpus"] == corpus})
    return Answer(target, f"On {_evidence(rows[0])}, D-PAGE+ is {_in_words(rows)}{alone}.", table)


def _with_contrast(verdicts: dict[str, str]) -> str:
    """The end of the answer's sentence, from the verdicts of aims.csv."""
    strongest = verdicts.pop(RERANKED_BEAM, UNTESTED)
    if strongest == UNTESTED:
        return ""
    met = sum(one in (MET, ONE_SEED) for one in verdicts.values())
    beats = "and beats" if strongest in (MET, ONE_SEED) else "but does not beat"
    return (
        f". With contrast and a ban on copying the source, it meets {met} of our {len(verdicts)} "
        f"aims for variety and fidelity against searches that may copy, {beats} a beam that has "
        "the same ban and is reranked for variety"
    )


def _empty(k: int) -> Table:
    ours, beam = (Identity(kind, k, distinct=True).name for kind in (PLUS, BEAM))
    return Table(
        "D-PAGE+ against beam search",
        f"Distinct means that the {k} outputs are made to differ from each other and from the "
        "source. BLEU is likeness to the references, and iBLEU charges for copying. Pairwise BLEU "
        "is likeness among the outputs, so lower is better. From and to are the ends of the "
        f"difference's paired 95% bootstrap interval. Level means that both lie within {MARGIN} of "
        f"zero. Ahead or behind means a gap of {MARGIN} or more, of the same sign throughout the "
        "interval and on every seed.",
        [
            *("corpus", Column("measure", "Measure")),
            *map(Column, _GAP, ("Difference", "From", "To"), [signed(fixed)] * 3),
            *(Column("dpage_plus", ours, fixed), Column("beam", beam, fixed)),
            Column("verdict", "Verdict"),
            *(f"{key}_without_distinct" for key in _PLAIN),
        ],
    )


def _strength(row: dict[str, Any]) -> tuple[bool, int, bool, int]:
    """More seeds first, then test sources that training never saw, then more of them."""
    tested = _standing(row) != UNTESTED
    return tested, row["seeds"], row["split"] == "sources", row["items"]


def _evidence(row: dict[str, Any]) -> str:
    seeds = "one seed" if row["seeds"] == 1 else f"{row['seeds']} seeds"
    items = "unseen sources" if row["split"] == "sources" else "test items"
    return f"{row['corpus']} ({seeds}, {count(row['items'])} {items})"


def _standing(row: dict[str, Any]) -> str:
    if row["verdict"] == UNTESTED or row["difference_low"] is None:
        return UNTESTED
    lead, *ends = (_BETTER[row["measure"]] * row[key] for key in _GAP)
    if lead >= MARGIN and min(ends) > 0 and row["seeds_true"] == row["seeds"]:
        return AHEAD
    if lead <= -MARGIN and max(ends) < 0 and row["seeds_true"] == 0:
        return BEHIND
    return LEVEL if max(map(abs, ends)) < MARGIN else UNCLEAR


def _in_words(rows: Rows) -> str:
    found: dict[str, list[str]] = {}
    for row in rows:
        found.setdefault(_standing(row), []).append(MEASURES[row["measure"]].heading)
    if UNTESTED in found:
        return "not tested against beam search"
    sides = {AHEAD: "ahead of", BEHIND: "behind"}
    clear = [f"{sides[s]} beam search on {' and '.join(found[s])}" for s in sides if s in found]
    if UNCLEAR in found and not clear:
        return "neither clearly ahead of beam search nor behind it"
    return ", but ".join(clear) or "level with beam search, not ahead of it"
