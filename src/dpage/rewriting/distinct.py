"""K outputs that differ from each other and from the source, each from its own decoder's beam."""

import math
import unicodedata
from collections.abc import Callable, Sequence
from functools import cache
from itertools import chain

import regex

from dpage.config.rewriting import MAX_BEAM, Decoding
from dpage.models.base import Candidate, Generator, Lists
from dpage.text.words import UNSPACED

LOST_WORD = 1e3  # nats: a candidate that loses a name ranks below all that keep it
UNUSABLE = 1e6
FAULT = 10.0  # nats for breaking a rule; a model that is surer than that has learnt to break it
# Under `pooled`, the weight of a decoder's own score against the mean of all. It is small, so that
# it decides which decoder writes a text, and hardly which texts are written.
OWN_SCORE = 0.01

_BROKEN = "\ufffd"  # what is left of a character whose bytes were only partly written
_TOKEN = regex.compile(rf"[{UNSPACED}]|\w+|[^\s\p{{P}}]")

Tokens = tuple[str, ...]
Rules = Callable[[str, str], str | None]  # what a text does wrong as a rewrite of a source


def distinct_outputs(
    model: Generator,
    texts: Sequence[str],
    decoders: Sequence[int],
    settings: Decoding,
    rules: Rules | None = None,
    found: list[Lists] | None = None,
) -> list[tuple[list[Candidate], list[bool]]]:
    """For each source an output from each of `decoders`, and which of them are still repeats.

    A decoder may be named several times, which gives the best few of its one beam. `found` is the
    result of the first search, if that has been made.
    """
    unique = list(dict.fromkeys(decoders))
    results, rules = {}, rules and cache(rules)
    beam = first_beam(settings, max(map(decoders.count, unique)))
    pending = list(range(len(texts)))
    while pending:
        found = found or model.candidates([texts[row] for row in pending], unique, settings, beam)
        unsettled = []
        for row, lists in zip(pending, found, strict=True):
            own = [lists[unique.index(decoder)] for decoder in decoders]
            outputs, costs = choose(texts[row], model.rare_words(texts[row]), own, settings, rules)
            results[row] = outputs, [cost >= UNUSABLE for cost in costs]
            faulty = rules and any(rules(texts[row], output.text) for output in outputs)
            if (faulty or max(costs) >= LOST_WORD) and beam < settings.max_beam:
                unsettled.append(row)
        pending, beam, found = unsettled, min(2 * beam, settings.max_beam), None
    return [results[row] for row in range(len(texts))]


def separate_outputs(
    model: Generator, texts: Sequence[str], decoders: Sequence[int], settings: Decoding
) -> list[tuple[list[Candidate], list[bool]]]:
    """`distinct_outputs` with each decoder asked alone: it avoids only the source."""
    # They share the first search, so that contrast scores what their beams have in common once.
    first = model.candidates(texts, decoders, settings, first_beam(settings, 1))
    each = [
        distinct_outputs(model, texts, [decoder], settings, found=[[row[place]] for row in first])
        for place, decoder in enumerate(decoders)
    ]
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
    original, k = comparable(source), len(lists)
    different = {id(own): own for own in lists}  # a decoder that is named twice has one list
    pooled = _pooled(lists) if settings.pooled and len(different) > 1 else None
    extras: dict[str, tuple[Tokens, float]] = {}

    def cheapest(candidates: list[Candidate]) -> dict[Tokens, tuple[float, Candidate]]:
        """Enough of a decoder's offers to hold its K cheapest, of which it must get one."""
        if pooled:
            costs = [-OWN_SCORE * own - (1 - OWN_SCORE) * pooled[text] for text, own in candidates]
        else:
            costs = [-own for _, own in candidates]
        offers: dict[Tokens, tuple[float, Candidate]] = {}
        enough = math.inf
        for at in sorted(range(len(costs)), key=costs.__getitem__):
            if costs[at] > enough:  # penalties only add to it
                break
            if (text := candidates[at][0]) not in extras:
                tokens = comparable(text)
                extra = lost_name_penalty(source, keep, text) + penalty(original, tokens, settings)
                extras[text] = tokens, extra + FAULT * bool(rules and rules(source, text))
            tokens, extra = extras[text]
            cost = costs[at] + extra
            if tokens and tokens != original and cost < offers.get(tokens, (UNUSABLE,))[0]:
                offers[tokens] = cost, candidates[at]
                if len(offers) >= k:
                    enough = sorted(offers.values())[k - 1][0]
        return offers

    by_list = {key: cheapest(own) for key, own in different.items()}
    offers = [by_list[id(own)] for own in lists]
    chosen = [
        own.get(tokens, (UNUSABLE, candidates[0]))
        for own, tokens, candidates in zip(offers, _matched(offers), lists, strict=True)
    ]
    return [candidate for _, candidate in chosen], [cost for cost, _ in chosen]


def _matched(offers: list[dict[Tokens, tuple[float, Candidate]]]) -> list[Tokens]:
    """A different text for each decoder, at the least cost. One that gets none has `()`."""
    favourites = [min(own, key=own.__getitem__, default=()) for own in offers]
    if len(set(favourites)) == len(offers):
        return favourites
    from scipy.optimize import linear_sum_assignment  # slow to import, and only this needs it

    texts = [*dict.fromkeys(chain(*offers)), *[()] * len(offers)]
    # The tilt settles ties: of decoders with one list, the first gets the best.
    costs = [
        [(own[text][0] if text in own else UNUSABLE) * (1 - 1e-7 * place) for text in texts]
        for place, own in enumerate(offers)
    ]
    return [texts[column] for column in linear_sum_assignment(costs)[1]]


def lost_name_penalty(source: str, keep: Sequence[str], text: str) -> float:
    """In nats, for each lost name and for half a character."""
    lost = len(lost_words(keep, text)) if keep else 0
    return LOST_WORD * (lost + (_BROKEN in text and _BROKEN not in source))


def penalty(source: Sequence[str], output: Sequence[str], settings: Decoding) -> float:
    """In nats, for a change of length and for only cutting or padding the source."""
    cut = _within(output, source) if len(output) <= len(source) else _within(source, output)
    return settings.length_penalty * abs(len(output) - len(source)) + settings.cut_penalty * cut


def lost_words(keep: Sequence[str], text: str) -> list[str]:
    return [word for word in keep if _composed(word.lower()) not in _composed(text.lower())]


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def _pooled(lists: Lists) -> dict[str, float]:
    """The log of each text's mean probability over the decoders, as far as their beams show it."""
    totals: dict[str, float] = {}
    count = math.log(len(lists))
    for text, score in chain(*lists):
        score -= count
        if text in totals:  # log(exp(score) + exp(other))
            other = totals[text]
            score, lesser = (score, other) if score > other else (other, score)
            score += math.log1p(math.exp(lesser - score))
        totals[text] = score
    return totals


def comparable(text: str) -> tuple[str, ...]:
    """Texts that differ only in case, spacing, punctuation or Unicode form count as the same."""
    if text.isascii() and text.replace(" ", "").isalnum():  # most texts of a tokenised corpus
        return tuple(text.lower().split())
    return tuple(_TOKEN.findall(_composed(text.casefold())))


def _within(short: Sequence[str], long: Sequence[str]) -> bool:
    rest = iter(long)
    for token in short:  # noqa: SIM110, as a generator would take twice as long
        if token not in rest:
            return False
    return True
