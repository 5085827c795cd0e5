"""The strongest simple way to varied outputs without patterns: a wide beam, reranked for variety.

It is maximal marginal relevance (Carbonell and Goldstein 1998), with the help of `distinct`.
"""

from dpage.config.rewriting import Decoding
from dpage.models.base import Candidate
from dpage.rewriting.distinct import comparable, lost_name_penalty, penalty


def reranked(
    source: str,
    keep: list[str],
    candidates: list[Candidate],
    k: int,
    weight: float,
    settings: Decoding,
) -> list[str]:
    """K texts. Each loses `weight` times its overlap in words with every one chosen before it."""
    original = comparable(source)
    left: dict[tuple[str, ...], Candidate] = {}
    for text, score in candidates:
        if (tokens := comparable(text)) and tokens != original:
            cost = lost_name_penalty(source, keep, text) + penalty(original, tokens, settings)
            left.setdefault(tokens, Candidate(text, score - cost))
    chosen: list[str] = []
    while left and len(chosen) < k:
        best = max(left, key=lambda tokens: left[tokens].score)
        chosen.append(left.pop(best).text)
        left = {
            tokens: Candidate(text, score - weight * _jaccard(set(tokens), set(best)))
            for tokens, (text, score) in left.items()
        }
    return chosen + [candidates[0].text] * (k - len(chosen))


def _jaccard(one: set[str], other: set[str]) -> float:
    return len(one & other) / len(one | other)
