"""What can be seen to be wrong with a candidate, whether or not the model has a meaning check."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import regex

from dpage.config.rewriting import Decoding
from dpage.models.base import Candidate, Lists
from dpage.rewriting.meaning.rules import RULES
from dpage.rewriting.wrapper import Wrapper
from dpage.text.punctuation import broken
from dpage.text.words import words

# The rules of the meaning check that hold whatever a corpus's manner of writing.
CHEAP_RULES = ("is garbled", "changes a number", "changes a negation")
SURE = -1.0  # nats; an output so likely is one that its corpus taught, however long
LONG_SENTENCE = 20  # words

_THRICE = regex.compile(r"(\D.{1,30}?)\1\1")  # as in "swimimim" and " swim swim swim"
# Endings that do come twice are left out: singing, needed, gegebenen, arbeitete.
_STUTTER = regex.compile(r"(?P<word>\p{L}+(?!(?:ing|e[dnrs]|te){2}$)(\p{L}{2,}))\2")
_CLAUSE_END = regex.compile(
    r"(?i)[,;:—(，；]\s*|\b(?:and|but|because|although|though|while|unless|so|which|if|when)\b"
)


def cheap_fault(source: str, text: str) -> str | None:
    """In words that follow "it"."""
    before, after = words(source), words(text)
    if _echoes(after) > _echoes(before) or _stutters(set(before), after):
        return "is garbled"
    if broken(text) and not broken(source):
        return "is garbled"
    # To that rule all that is long is garbled, but what `runs_on` lets pass was taught to be long.
    rules = CHEAP_RULES[1:] if _far_longer(before, after) else CHEAP_RULES
    return next((what for what in rules if RULES[what](source, text)), None)


def _echoes(own: list[str]) -> int:
    """Phrases of two or three words that are said twice running, such as a Chinese name."""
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
    """It loops, or goes far past its source."""
    text = candidate.text
    before, after = words(source), words(text)
    old, new = (
        (_most_repeats(own) - 1, len(_THRICE.findall(f" {whole.lower()} ")))
        for own, whole in ((before, source), (after, text))
    )
    if new[0] > old[0] or new[1] > old[1]:
        return True
    taught = candidate.score > SURE and not any(new)  # a model may be very sure of a loop
    return not taught and (_far_longer(before, after) or len(text) > 2 * len(source) + 40)


def _far_longer(before: list[str], after: list[str]) -> bool:
    return len(after) > 2 * len(before) + 6


def _most_repeats(words: list[str]) -> int:
    """Of a phrase of four words."""
    phrases = Counter(zip(words, words[1:], words[2:], words[3:], strict=False))
    return max(phrases.values(), default=1)


def drops_a_clause(source: str, text: str) -> bool:
    """Of a long sentence: it is halved, or hardly a word is left of one of its clauses."""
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
class Sifted(Wrapper):
    """Leaves out the candidates that are never to be given. If none is left, the source is."""

    whole: bool  # whether a long sentence must keep its clauses

    def candidates(
        self, texts: Sequence[str], decoders: Sequence[int], settings: Decoding, best: int
    ) -> list[Lists]:
        found = self.model.candidates(texts, decoders, settings, best)
        return [
            [[one for one in own if self._fit(text, one)] or [Candidate(text, 0.0)] for own in row]
            for text, row in zip(texts, found, strict=True)
        ]

    def _fit(self, source: str, one: Candidate) -> bool:
        return not (runs_on(source, one) or (self.whole and drops_a_clause(source, one.text)))
