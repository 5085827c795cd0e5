"""The paper's claims as rules. One rule reads both our results and the paper's own figures."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import fmean
from typing import Any

from dpage.experiments.paper import published
from dpage.experiments.paper.identity import BEAM, DPAGE, NOISE, SEQ2SEQ, VAE, Identity
from dpage.experiments.paper.measurements import RIVALS, Record, plain
from dpage.experiments.tables.formats import fixed, scientific, times


@dataclass(frozen=True)
class Results:
    """One seed on one corpus: the measures of each system."""

    systems: dict[Identity, Record]
    backbone: Identity
    paper: str | None

    def get(self, system: Identity, measure: str) -> Any:
        return self.systems.get(system, {}).get(measure)

    def by_k(self, kind: str, measure: str) -> dict[int, Any]:
        values = {one.k: self.get(one, measure) for one in plain(kind, self.systems) if one.k}
        return {k: value for k, value in values.items() if value is not None}

    def against(self, measure: str, *kinds: str) -> dict[int, tuple[Any, list[Any]]]:
        """D-PAGE's value and its rivals', at each K that all of them have."""
        rivals = [self.by_k(kind, measure) for kind in kinds]
        return {
            k: (value, [rival[k] for rival in rivals])
            for k, value in self.by_k(DPAGE, measure).items()
            if all(k in rival for rival in rivals)
        }


@dataclass(frozen=True)
class Finding:
    figure: str
    holds: bool
    doubt: str = ""  # why this is no evidence either way, if it is none
    count: int | None = None  # of patterns recovered, to set against the paper's


@dataclass(frozen=True)
class Claim:
    text: str
    rule: str
    check: Callable[[Results], Finding | None]  # None when what it needs was not measured
    shown: str  # the tables and figures that it is read from
    synthetic: bool = False
    of_training: bool = False  # whether it needs no test set
    needs_scale: bool = False  # whether only the paper's corpus, sizes and recipe can decide it
    in_words: str = ""  # the paper's evidence, where it gives no number


def _at_every_k(findings: dict[int, tuple[str, bool]]) -> Finding | None:
    figure = ", ".join(f"{text} (K={k})" for k, (text, _) in findings.items())
    return Finding(figure, all(holds for _, holds in findings.values())) if findings else None


def _share(value: float, base: float, least: float) -> tuple[str, bool]:
    text = f"{value / base:.1%}" if base else f"{fixed(value)} against 0"
    return text, value > 0 and value >= least * base


def tenfold(ours: float, rival: float) -> bool:
    return ours > 0 and ours >= 10 * rival


def _tenfold_jd(results: Results) -> Finding | None:
    def judged(measure: str) -> Finding | None:
        return _at_every_k(
            {
                k: (times(jd, max(rivals)), tenfold(jd, max(rivals)))
                for k, (jd, rivals) in results.against(measure, *RIVALS).items()
            }
        )

    raw, net = judged("jd"), judged("net_jd")
    if raw and net:
        doubt = "the test set's noise decides it" * (raw.holds != net.holds)
        figure = f"{raw.figure}; after subtracting each JD's floor, {net.figure}"
        return Finding(figure, raw.holds, doubt)
    return raw


def _best_decoder(results: Results) -> Finding | None:
    if not (backbone := results.get(results.backbone, "bleu")):
        return None
    bleus = results.by_k(DPAGE, "bleu")
    return _at_every_k({k: _share(max(bleu), backbone[0], 0.85) for k, bleu in bleus.items()})


def _level_with_beam(results: Results) -> Finding | None:
    if not (pairs := results.against("bleu", BEAM)):
        return None
    bleu, (beam,) = pairs[max(pairs)]
    return _at_every_k({max(pairs): _share(fmean(bleu), fmean(beam), 0.98)})


def _trend(values: dict[int, float], show: Callable[[float], str], sign: int) -> Finding | None:
    if len(values) < 2:
        return None
    holds = all(sign * (after - before) > 0 for before, after in pairwise(values.values()))
    return _at_every_k({k: (show(value), holds) for k, value in values.items()})


def _jd_grows(results: Results) -> Finding | None:
    return _trend(results.by_k(DPAGE, "jd"), scientific, +1)


def _bleu_falls(results: Results) -> Finding | None:
    return _trend({k: fmean(v) for k, v in results.by_k(DPAGE, "bleu").items()}, fixed, -1)


def _above(value: float, rival: float, places: int = 3) -> tuple[str, bool]:
    return f"{fixed(value, places)} against {fixed(rival, places)}", value > rival


def _more_bigrams(results: Results) -> Finding | None:
    pairs = results.against("distinct_2", NOISE, VAE)
    return _at_every_k({k: _above(value, max(rivals), 4) for k, (value, rivals) in pairs.items()})


def _richer_beams(results: Results) -> Finding | None:
    wins = [
        measures["distinct_2"] > backbone
        for system, measures in results.systems.items()
        if system.kind == DPAGE and system.top
        if (backbone := results.get(replace(results.backbone, top=system.top), "distinct_2"))
    ]
    return Finding(f"{sum(wins)} of {len(wins)} lists", fmean(wins) >= 0.4) if wins else None


def _lengths_differ(results: Results) -> Finding | None:
    def gap(lengths: list[float]) -> float:
        return max(lengths) - min(lengths)

    pairs = results.against("length", *RIVALS)
    return _at_every_k(
        {k: _above(gap(ours), max(map(gap, rivals)), 2) for k, (ours, rivals) in pairs.items()}
    )


def _better_sari(results: Results) -> Finding | None:
    if not (beams := results.by_k(BEAM, "sari")):
        return None
    best = max(map(max, beams.values()))
    saris = results.by_k(DPAGE, "sari")
    return _at_every_k({k: _above(max(sari), best) for k, sari in saris.items() if k <= 4})


def _balanced(results: Results) -> Finding | None:
    return _at_every_k(
        {
            k: (f"{min(s):.0%} to {max(s):.0%}", min(s) >= 0.5 / k and max(s) <= 2 / k)
            for k, s in results.by_k(DPAGE, "shares").items()
        }
    )


def _linear_cost(results: Results) -> Finding | None:
    if not (base := results.get(results.backbone, "hours")):
        return None
    hours = results.by_k(DPAGE, "hours")
    return _at_every_k({k: (times(h, base), h <= k * base) for k, h in hours.items()})


def _two_layers(results: Results) -> Finding | None:
    bleus = {one.layers: results.get(one, "bleu")[0] for one in plain(SEQ2SEQ, results.systems)}
    if 2 not in bleus or len(bleus) < 2:
        return None
    figure = ", ".join(f"{fixed(bleu)} (L{n})" for n, bleu in bleus.items())
    return Finding(figure, bleus[2] == max(bleus.values()))


def _published_bleu(results: Results) -> Finding | None:
    if not (ours := results.get(published.BACKBONE, "bleu")):
        return None
    theirs = published.figure(results.paper, published.BACKBONE, "bleu")
    return Finding(fixed(ours[0]), bool(theirs) and abs(ours[0] - theirs[0]) <= 0.1 * theirs[0])


def _all_patterns(results: Results) -> Finding | None:
    if not (matrix := results.get(Identity(DPAGE, 5), "confusion")):
        return None
    recovered, patterns = results.get(Identity(DPAGE, 5), "recovered"), len(matrix[0])
    return Finding(f"{recovered} of {patterns}", recovered == patterns, count=recovered)


def _baselines_miss_patterns(results: Results) -> Finding | None:
    counts = {kind: results.get(Identity(kind, 5), "recovered") for kind in (DPAGE, NOISE, VAE)}
    counts = {kind: n for kind, n in counts.items() if n is not None}
    if DPAGE not in counts or len(counts) < 2:
        return None
    figure = ", ".join(f"{kind} {n}" for kind, n in counts.items())
    doubt = "D-PAGE does not learn them either" * (max(counts.values()) <= 1)
    return Finding(figure, all(n <= 1 for kind, n in counts.items() if kind != DPAGE), doubt)


CLAIMS = [
    Claim(
        "D-PAGE is an order of magnitude more diverse than the baselines",
        "At every K, its JD is at least 10 times the highest of Beam, Noise and VAE. Not tested "
        "if taking off each JD's floor changes the answer.",
        _tenfold_jd,
        "table03",
    ),
    Claim(
        "One of its decoders is about as faithful as Seq2Seq",
        "At every K, its best decoder has at least 85% of Seq2Seq's BLEU.",
        _best_decoder,
        "table01 table02",
    ),
    Claim(
        "On average it is as faithful as a beam's K best",
        "At the largest K, its mean BLEU is at least 98% of Beam's.",
        _level_with_beam,
        "table01",
    ),
    Claim(
        "It learns every pattern of a synthetic corpus",
        "D-PAGE-5 has a decoder for each pattern with BLEU of at least 0.99.",
        _all_patterns,
        "table08",
        synthetic=True,
    ),
    Claim(
        "Noise and VAE do not learn those patterns",
        "Each recovers at most one pattern, as a model with a single decoder could. Not tested "
        "unless D-PAGE recovers more.",
        _baselines_miss_patterns,
        "table11 table12",
        synthetic=True,
    ),
    Claim("More patterns give more diversity", "JD rises with each K.", _jd_grows, "table03"),
    Claim("More patterns cost fidelity", "Mean BLEU falls with each K.", _bleu_falls, "table01"),
    Claim(
        "It uses more word pairs than Noise and VAE",
        "At every K, its distinct-2 is above the higher of theirs.",
        _more_bigrams,
        "table03",
    ),
    Claim(
        "Many of its decoders have a more varied beam than Seq2Seq",
        "At least 40% of its N-best lists in Table 4 have a higher distinct-2 than Seq2Seq's.",
        _richer_beams,
        "table04",
    ),
    Claim(
        "Its decoders differ in length more than the baselines' do",
        "At every K, the gap between its longest and shortest decoder is above every baseline's.",
        _lengths_differ,
        "table05",
    ),
    Claim(
        "Its best decoder beats beam search on SARI",
        "At every K up to 4, its best decoder's SARI is above that of every rank of the beam.",
        _better_sari,
        "table10",
    ),
    Claim(
        "Training shares the pairs evenly among the patterns",
        "In the last epoch, at every K, each pattern's share is between half and twice 1/K.",
        _balanced,
        "figure2",
        of_training=True,
        in_words=published.SHARES,
    ),
    Claim(
        "Training time grows no faster than K",
        "At every K, an epoch takes at most K times as long as Seq2Seq's.",
        _linear_cost,
        "table09",
        of_training=True,
    ),
    Claim(
        "Two layers are the best depth",
        "No other depth has a higher BLEU. Needs the paper's corpus, sizes and recipe.",
        _two_layers,
        "table02",
        needs_scale=True,
    ),
    Claim(
        "Seq2Seq reaches the published BLEU",
        "Two layers come within a tenth of the paper's BLEU. Needs its corpus, sizes and recipe.",
        _published_bleu,
        "table02",
        needs_scale=True,
    ),
]
