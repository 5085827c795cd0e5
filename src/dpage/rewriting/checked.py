"""Each pattern's best real rewrite that passes the meaning check, or none."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from dpage.config.rewriting import Rewriting
from dpage.models.base import Candidate, Generator
from dpage.rewriting.meaning.check import MeaningCheck, Verdict
from dpage.text.words import overlap, wording, words

# Candidates are reranked by their meaning score, which has a weight of 1, and by two more terms.
OVERLAP_WEIGHT = 0.4  # of the penalty for the share of word bigrams that are copied from the source
LIKELIHOOD_WEIGHT = 0.4  # of the length-normalised log-probability

_FAILED = "no candidate passed the meaning check"


class Choice(NamedTuple):
    place: int  # in the list of decoders asked for
    text: str
    score: float
    meaning: float


def checked_outputs(
    model: Generator,
    check: MeaningCheck,
    texts: Sequence[str],
    decoders: Sequence[int],
    settings: Rewriting,
) -> list[list[Choice] | str]:
    """For each source its rewrites, or else the reason why it has none."""
    unique = list(dict.fromkeys(decoders))
    found = model.candidates(texts, unique, settings, settings.beam * len(decoders) // len(unique))
    offers = [
        [_reworded(text, lists[unique.index(decoder)]) for decoder in decoders]
        for text, lists in zip(texts, found, strict=True)
    ]
    asked = {
        (text, candidate.text): None
        for text, lists in zip(texts, offers, strict=True)
        for own in lists
        for candidate in own
    }
    verdicts = dict(zip(asked, check(list(asked)), strict=True))
    return [
        choose(text, [[(one, verdicts[text, one.text]) for one in own] for own in lists], settings)
        for text, lists in zip(texts, offers, strict=True)
    ]


def _reworded(source: str, candidates: list[Candidate]) -> list[Candidate]:
    """The likeliest of each wording that is not the source's."""
    firsts = {wording(candidate.text): candidate for candidate in reversed(candidates)}
    return [one for own, one in firsts.items() if own and own != wording(source)]


def choose(
    source: str, lists: list[list[tuple[Candidate, Verdict]]], settings: Rewriting
) -> list[Choice] | str:
    """Greedily, best first: at most one candidate for each decoder, and no wording twice."""

    def rank_score(offer: Choice) -> float:
        meaning = offer.meaning if settings.min_meaning else 0
        likelihood = offer.score / len(words(offer.text))
        return (
            meaning - OVERLAP_WEIGHT * overlap(source, offer.text) + LIKELIHOOD_WEIGHT * likelihood
        )

    passed = [
        Choice(place, text, score, verdict.score)
        for place, own in enumerate(lists)
        for (text, score), verdict in own
        if verdict.score >= settings.min_meaning
    ]
    chosen: list[Choice] = []
    for offer in sorted(passed, key=rank_score, reverse=True):
        if all(offer.place != c.place and wording(offer.text) != wording(c.text) for c in chosen):
            chosen.append(offer)
    return sorted(chosen) or _reason([verdict for own in lists for _, verdict in own], settings)


def _reason(verdicts: list[Verdict], settings: Rewriting) -> str:
    if not verdicts:
        return "the model found no other wording"
    if scores := [verdict.score for verdict in verdicts if not verdict.fault]:
        return f"{_FAILED}: the best scored {max(scores):.2f}, under {settings.min_meaning}"
    ((commonest, _),) = Counter(verdict.fault for verdict in verdicts).most_common(1)
    return f"{_FAILED}: the commonest fault is that it {commonest}"
