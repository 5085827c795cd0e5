"""Each pattern's best real rewrite that passes the meaning check, or none."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from dpage.config.rewriting import Rewriting
from dpage.models.base import Candidate, Generator
from dpage.rewriting import reasons
from dpage.rewriting.meaning.check import MeaningCheck, Verdict
from dpage.rewriting.spans import as_read, unlabelled
from dpage.text.words import overlap, wording, words

# Candidates are reranked by their meaning score, which has a weight of 1, and by two more terms.
OVERLAP_WEIGHT = 0.4  # of the penalty for the share of word bigrams that are copied from the source
LIKELIHOOD_WEIGHT = 0.4  # of the length-normalised log-probability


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
    plain = [(as_read(source), as_read(rewrite)) for source, rewrite in asked]
    verdicts = dict(zip(asked, check(plain), strict=True))
    return [
        choose(text, [[(one, verdicts[text, one.text]) for one in own] for own in lists], settings)
        for text, lists in zip(texts, offers, strict=True)
    ]


def _reworded(source: str, candidates: list[Candidate]) -> list[Candidate]:
    """The likeliest of each wording that is not the source's."""
    firsts = {wording(unlabelled(one.text)): one for one in reversed(candidates)}
    return [one for own, one in firsts.items() if own and own != wording(unlabelled(source))]


def choose(
    source: str, lists: list[list[tuple[Candidate, Verdict]]], settings: Rewriting
) -> list[Choice] | str:
    """Greedily, best first: at most one candidate for each decoder, and no wording twice."""

    def rank_score(offer: Choice) -> float:
        meaning = offer.meaning if settings.min_meaning else 0
        plain = unlabelled(offer.text)
        copied, likelihood = overlap(unlabelled(source), plain), offer.score / len(words(plain))
        return meaning - OVERLAP_WEIGHT * copied + LIKELIHOOD_WEIGHT * likelihood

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
    return sorted(chosen) or _reason([verdict for own in lists for _, verdict in own])


def _reason(verdicts: list[Verdict]) -> str:
    if not verdicts:
        return reasons.NO_OTHER_WORDING
    faults = Counter(verdict.fault for verdict in verdicts)
    if None in faults:
        return reasons.MEANING_CHANGED
    return reasons.rule_broken(str(faults.most_common(1)[0][0]))
