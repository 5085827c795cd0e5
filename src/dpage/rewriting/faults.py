"""What can be seen to be wrong with a candidate, whether or not the model has a meaning check."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import regex

from dpage.config.rewriting import Decoding
from dpage.models.base import Candidate, Lists
from dpage.rewriting.meaning.rules import RULES
from dpage.rewriting.spans import unlabelled
from dpage.rewriting.wrapper import Wrapper
from dpage.text.punctuation import broken
from dpage.text.words import words

# The rules of the meaning check that need no capitals or punctuation, so they suit any corpus.
CHEAP_RULES = ("is garbled", "changes a number", "changes a negation")
CONFIDENT = -1.0  # an output whose log-probability is above this may be of any length
LONG_SENTENCE = 20  # words

_THRICE = regex.compile(r"(\D.{1,30}?)\1\1")  # as in "swimimim" and " swim swim swim"
# Endings that do come twice are left out: singing, needed, gegebenen, arbeitete.
_STUTTER = regex.compile(r"(?P<word>\p{L}+(?!(?:ing|e[dnrs]|te){2}$)(\p{L}{2,}))\2")
_CLAUSE_END = regex.compile(
    r"(?i)[,;:—(，；]\s*|\b(?:and|but|because|although|though|while|unless|so|which|if|when)\b"
)


def cheap_fault(source: str, text: str) -> str | None:
    """What `text` does wrong as a rewrite of `source`, such as "changes a number", or None."""
    source, text = unlabelled(source), unlabelled(text)
    before, after = words(source), words(text)
    if _echoes(after) > _echoes(before) or _stutters(set(before), after):
        return "is garbled"
    if broken(text) and not broken(source):
        return "is garbled"
    # The rule "is garbled" fails any very long output, but length is for `runs_on` to judge.
    rules = CHEAP_RULES[1:] if _far_longer(before, after) else CHEAP_RULES
    return next((what for what in rules if RULES[what](source, text)), None)


def _echoes(own: list[str]) -> int:
    """How many phrases of two or three words come twice in a row."""
    return sum(
        own[at : at + size] == own[at + size : at + 2 * size]
        for size in (2, 3)
        for at in range(len(own))
    )


def _stutters(known: set[str], own: list[str]) -> bool:
    """A word of the source has its ending twice, as in "swimim"."""
    found = (_STUTTER.fullmatch(word) for word in own if word not in known)
    return any(one["word"] in known for one in found if one)


def runs_on(source: str, candidate: Candidate) -> bool:
    """Whether the candidate repeats itself in a loop, or is far longer than its source."""
    source, text = unlabelled(source), unlabelled(candidate.text)
    before, after = words(source), words(text)
    old, new = (
        (_most_repeats(own) - 1, len(_THRICE.findall(f" {whole.lower()} ")))
        for own, whole in ((before, source), (after, text))
    )
    if new[0] > old[0] or new[1] > old[1]:
        return True
    taught = candidate.score > CONFIDENT and not any(new)  # a model may be very sure of a loop
    return not taught and (_far_longer(before, after) or len(text) > 2 * len(source) + 40)


def _far_longer(before: list[str], after: list[str]) -> bool:
    return len(after) > 2 * len(before) + 6


def _most_repeats(words: list[str]) -> int:
    """How often the commonest phrase of four words occurs."""
    phrases = Counter(zip(words, words[1:], words[2:], words[3:], strict=False))
    return max(phrases.values(), default=1)


def drops_a_clause(source: str, text: str) -> bool:
    """Whether a long sentence is halved, or hardly a word is left of one of its clauses."""
    source, text = unlabelled(source), unlabelled(text)
    if len(words(source)) < LONG_SENTENCE:
        return False
    clauses = [_stems(clause) for clause in _CLAUSE_END.split(source)]
    shared, left = Counter(stem for clause in clauses for stem in clause), _stems(text)
    # Only the words that no other clause has can show that this one is still there.
    telling = [{stem for stem in clause if shared[stem] == 1} for clause in clauses]
    lost = any(len(own) > 2 and 4 * len(own & left) < len(own) for own in telling)
    return lost or 2 * len(words(text)) < len(words(source))


def _stems(text: str) -> set[str]:
    return {word[:4] for word in words(text) if len(word) > 3}


@dataclass(frozen=True)
class FilteredGenerator(Wrapper):
    """Drops candidates that run on or lose a clause. If none is left, it offers the source."""

    clauses: bool  # whether a long sentence must keep its clauses

    def candidates(
        self, texts: Sequence[str], decoders: Sequence[int], settings: Decoding, best: int
    ) -> list[Lists]:
        found = self.model.candidates(texts, decoders, settings, best)
        return [
            [[one for one in own if self._keep(text, one)] or [Candidate(text, 0.0)] for own in row]
            for text, row in zip(texts, found, strict=True)
        ]

    def _keep(self, source: str, one: Candidate) -> bool:
        return not (runs_on(source, one) or (self.clauses and drops_a_clause(source, one.text)))
