"""K outputs that differ from each other and from the source, each from its own decoder's beam."""

import math
import unicodedata
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
import regex

from dpage.config.rewriting import MAX_BEAM, Decoding
from dpage.models.base import Candidate, Generator, Lists
from dpage.text.words import UNSPACED

LOST_WORD = 1e3  # nats: a candidate that loses a name ranks below all that keep it
UNUSABLE = 1e6
FAULT = 10.0  # nats: a model that is surer than this of breaking a rule was taught to
OWN_SCORE = 0.01  # its weight when pooled: it decides who writes a text, and hardly which texts

_BROKEN = "\ufffd"  # what is left of a character whose bytes were only partly written
_TOKEN = regex.compile(rf"[{UNSPACED}]|\w+|[^\s\p{{P}}]")

Rules = Callable[[str, str], str | None]  # what a text does wrong as a rewrite of a source


def distinct_outputs(
    model: Generator,
    texts: Sequence[str],
    decoders: Sequence[int],
    settings: Decoding,
    rules: Rules | None = None,
) -> list[tuple[list[Candidate], list[bool]]]:
    """For each source an output from each of `decoders`, and which of them are still repeats.

    A decoder may be named several times, which gives the best few of its one beam.
    """
    unique = list(dict.fromkeys(decoders))
    results, rules = {}, rules and cache(rules)
    beam = first_beam(settings, max(map(decoders.count, unique)))
    pending = list(range(len(texts)))
    while pending:
        found = model.candidates([texts[row] for row in pending], unique, settings, beam)
        unsettled = []
        for row, lists in zip(pending, found, strict=True):
            own = [lists[unique.index(decoder)] for decoder in decoders]
            outputs, costs = choose(texts[row], model.rare_words(texts[row]), own, settings, rules)
            results[row] = outputs, [cost >= UNUSABLE for cost in costs]
            faulty = rules and any(rules(texts[row], output.text) for output in outputs)
            if (faulty or max(costs) >= LOST_WORD) and beam < settings.max_beam:
                unsettled.append(row)
        pending, beam = unsettled, min(2 * beam, settings.max_beam)
    return [results[row] for row in range(len(texts))]


def separate_outputs(
    model: Generator, texts: Sequence[str], decoders: Sequence[int], settings: Decoding
) -> list[tuple[list[Candidate], list[bool]]]:
    """`distinct_outputs` with each decoder asked alone: it avoids only the source."""
    each = [distinct_outputs(model, texts, [decoder], settings) for decoder in decoders]
    return [
        ([output for (output,), _ in row], [repeats for _, (repeats,) in row])
        for row in zip(*each, strict=True)
    ]


def first_beam(settings: Decoding, outputs: int) -> int:
    """Each output gets a beam's worth of candidates, so one decoder has as much choice as K."""
    doubled = 2 if settings.pooled else 1  # narrow beams share little but their shortest texts
    return min(MAX_BEAM, settings.beam * outputs * doubled)


def choose(
    source: str, keep: Sequence[str], lists: Lists, settings: Decoding, rules: Rules | None = None
) -> tuple[list[Candidate], list[float]]:
    """The cheapest matching of decoders to different texts, and the cost of each choice."""
    from scipy.optimize import linear_sum_assignment  # slow to import, and only this needs it

    original = comparable(source)
    columns: dict[tuple[str, ...], int] = {}
    costs = np.full((len(lists), sum(map(len, lists)) + len(lists)), UNUSABLE)
    offered: dict[tuple[int, int], Candidate] = {}
    scores = _pooled(lists) if settings.pooled else {}
    for decoder, candidates in enumerate(lists):
        for candidate in candidates:
            tokens = comparable(candidate.text)
            if not tokens or tokens == original:
                continue
            cost = -candidate.score
            if settings.pooled:
                cost = OWN_SCORE * cost - (1 - OWN_SCORE) * scores[candidate.text]
            cost += damage(source, keep, candidate.text)
            cost += FAULT * bool(rules and rules(source, candidate.text))
            cost += penalty(original, tokens, settings)
            cell = decoder, columns.setdefault(tokens, len(columns))
            if cost < costs[cell]:
                costs[cell], offered[cell] = cost, candidate
    # The tilt settles ties: of decoders with one list, the first gets the best.
    tilt = 1 - 1e-7 * np.arange(len(lists))[:, None]
    cells = list(enumerate(linear_sum_assignment(costs * tilt)[1].tolist()))
    outputs = [offered.get(cell, lists[cell[0]][0]) for cell in cells]
    return outputs, [float(costs[cell]) for cell in cells]


def damage(source: str, keep: Sequence[str], text: str) -> float:
    """In nats, for each lost name and for half a character."""
    return LOST_WORD * (len(lost_words(keep, text)) + (_BROKEN in text and _BROKEN not in source))


def penalty(source: Sequence[str], output: Sequence[str], settings: Decoding) -> float:
    """In nats, for a change of length and for only cutting or padding the source."""
    cut = _within(output, source) or _within(source, output)
    return settings.length_penalty * abs(len(output) - len(source)) + settings.cut_penalty * cut


def lost_words(keep: Sequence[str], text: str) -> list[str]:
    return [word for word in keep if _composed(word.lower()) not in _composed(text.lower())]


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def _pooled(lists: Lists) -> dict[str, float]:
    """The log of each text's mean probability over the decoders, as far as their beams show it."""
    totals: dict[str, float] = {}
    for candidates in lists:
        for text, score in candidates:
            share = score - math.log(len(lists))
            totals[text] = np.logaddexp(totals[text], share) if text in totals else share
    return totals


def comparable(text: str) -> tuple[str, ...]:
    """Texts that differ only in case, spacing, punctuation or Unicode form count as the same."""
    return tuple(_TOKEN.findall(_composed(text.casefold())))


def _within(short: Sequence[str], long: Sequence[str]) -> bool:
    rest = iter(long)
    return all(token in rest for token in short)
