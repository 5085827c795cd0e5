"""Spoiling a good rewrite on purpose, so that the judge also meets the mistakes that are rare."""

import re
from collections.abc import Callable
from random import Random
from typing import NamedTuple

Words = list[str]

_OPPOSED = """with/without before/after more/less most/least from/to always/sometimes must/may
    because/although if/although all/some first/last early/late high/low higher/lower new/old
    increase/decrease increased/decreased rose/fell open/closed buy/sell above/below over/under
    my/your I/you we/they me/you our/their best/worst good/bad better/worse start/stop until/after
    add/remove large/small long/short send/receive sent/received why/when where/when how/why"""
_OPPOSITE = {a: b for pair in _OPPOSED.split() for a, b in (pair.split("/"), pair.split("/")[::-1])}
_MISFIT = {"is": "are", "are": "is", "was": "were", "were": "was", "has": "have", "does": "do"}
_MISFIT |= {"be": "been", "been": "be", "have": "having", "of": "at", "to": "of", "by": "of"}
_MODALS = {"can": "will", "can't": "won't", "cannot": "will not", "may": "will", "might": "will"}
_MODALS |= {"must": "can", "should": "will", "will": "might", "won't": "can't", "could": "did"}
_AUXILIARIES = {"is", "are", "was", "were", "has", "have", "had", "does", "did", "be", "been"}
_UNDONE = re.compile(r"(?i)(?:un(?!der|til|less|i)|dis(?=[acol])|de(?=act|sel))(?=\w{3})")
_DETERMINERS = {"the", "a", "an", "my", "your", "our", "their", "his", "her", "its", "this"}
_OPENERS = {"because", "if", "when", "after", "before", "while", "but", "and", "so", "which"}
_OPENERS |= {"unless", "until", "since", "although", "for", "in", "on", "at", "with", "from", "by"}


class Example(NamedTuple):
    source: str
    rewrite: str
    sound: bool


def spoil(rewrite: str, other: str, random: Random) -> str | None:
    """With one mistake of a random kind, or None if no kind has a place in this text.

    `other` is an unrelated sentence, from which stray words are taken.
    """
    body = rewrite.rstrip(".?!")
    words, spare = body.split(), other.rstrip(".?!").split()
    made = [(mistake(words, spare, random), weight) for mistake, weight in _MISTAKES.items()]
    if not (possible := [(one, weight) for one, weight in made if one and one != words]):
        return None
    versions, weights = zip(*possible, strict=True)
    text = " ".join(random.choices(versions, weights)[0]).rstrip(",;")
    return text[0].upper() + text[1:] + rewrite[len(body) :]


def _places(words: Words, wanted: Callable[[int], object]) -> list[int]:
    return [place for place in range(len(words)) if wanted(place)]


def _nouns(words: Words) -> list[int]:
    """A word after a determiner and before no other long word, or a name."""
    ends = [len(word) < 4 or word.endswith("ed") for word in words[1:]] + [True]
    return _places(
        words,
        lambda i: (
            i
            and words[i].isalpha()
            and len(words[i]) > 2
            and (words[i].istitle() or (words[i - 1].lower() in _DETERMINERS and ends[i]))
        ),
    )


def _exchange_roles(words: Words, spare: Words, random: Random) -> Words | None:
    if len(nouns := _nouns(words)) < 2:
        return None
    first, second = sorted(random.sample(nouns, 2))
    if {"and", "or"} & {*words[first:second]} and second - first < 4:  # which may well be harmless
        return None
    changed = list(words)
    changed[first], changed[second] = words[second], words[first]
    return changed


def _drop_a_clause(words: Words, spare: Words, random: Random) -> Words | None:
    starts = _places(words, lambda i: 2 < i < len(words) - 2 and words[i] in _OPENERS)
    commas = _places(words, lambda i: 2 < i < len(words) - 4 and words[i].endswith(","))
    cuts = [words[:start] for start in starts] + [words[comma + 1 :] for comma in commas[:1]]
    return random.choice(cuts) if cuts else None


def _add_a_clause(words: Words, spare: Words, random: Random) -> Words | None:
    starts = _places(spare, lambda i: len(spare) - 6 < i < len(spare) - 2 and spare[i] in _OPENERS)
    return words + spare[random.choice(starts) :] if starts else None


def _change_a_noun(words: Words, spare: Words, random: Random) -> Words | None:
    ours, theirs = _nouns(words), _nouns(spare)
    if not (ours and theirs):
        return None
    place = random.choice(ours)
    return [*words[:place], spare[random.choice(theirs)], *words[place + 1 :]]


def _replacing(table: dict[str, str]) -> Callable[[Words, Words, Random], Words | None]:
    def replace(words: Words, spare: Words, random: Random) -> Words | None:
        if not (places := _places(words, lambda i: words[i] in table)):
            return None
        place = random.choice(places)
        return [*words[:place], table[words[place]], *words[place + 1 :]]

    return replace


def _scramble(words: Words, spare: Words, random: Random) -> Words | None:
    """Three neighbouring words backwards."""
    if len(words) < 6:
        return None
    start = random.randrange(1, len(words) - 3)
    return words[:start] + words[start : start + 3][::-1] + words[start + 3 :]


def _lose_a_prefix(words: Words, spare: Words, random: Random) -> Words:
    """As from "unlock" to "lock"."""
    return [word[found.end() :] if (found := _UNDONE.match(word)) else word for word in words]


def _drop_a_verb(words: Words, spare: Words, random: Random) -> Words | None:
    if not (places := _places(words, lambda i: i > 0 and words[i] in _AUXILIARIES)):
        return None
    return words[: places[0]] + words[places[0] + 1 :]


# Each kind's weight among those that have a place in the text. The rarer ones weigh more.
_MISTAKES: dict[Callable[[Words, Words, Random], Words | None], int] = {
    _lose_a_prefix: 30,
    _replacing(_MODALS): 8,
    _exchange_roles: 4,
    _drop_a_verb: 3,
    _replacing(_OPPOSITE): 2,
    _drop_a_clause: 2,
    **dict.fromkeys([_add_a_clause, _change_a_noun, _replacing(_MISFIT), _scramble], 1),
}
