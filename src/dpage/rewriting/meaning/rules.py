"""Faults that can be seen without a network. Each rule is meant to be sure rather than complete."""

from collections import Counter
from collections.abc import Callable
from itertools import combinations, pairwise

import regex

from dpage.text.conventions import final_mark, is_question
from dpage.text.words import expanded_words, words

_DIGITS = regex.compile(r"\d+(?:[.,:]\d+)*")
_NUMBERS = "two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
_NUMBERS += "sixteen seventeen eighteen nineteen twenty"
_VALUES = {word: str(value) for value, word in enumerate(_NUMBERS.split(), 2)}
_VALUES |= {word: word for word in ("hundred", "thousand", "million", "billion", "percent")}
_TENS = ("thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_VALUES |= {word: str(10 * tens) for tens, word in enumerate(_TENS, 3)}

_NEGATIONS = {"not", "no", "never", "none", "nothing", "nobody", "nowhere", "neither", "without"}
# A word that can stand for a negation, as in "unable" for "can not" and "yet to" for "not yet".
_NEGATIVE = regex.compile(
    r"(?:un(?!der|til|i)|non).{3,}|.{3,}less|(?:fail|lack|refus|avoid|prevent|stop|refrain|den[iy]|"
    r"declin|reject|forb[ia]d|prohibit|absen|ceas|exclu|ignor|forg[eo]t|miss|a?wait|inabilit|"
    r"impossib|incorrect|invalid|inadequ|insuffic|ineligib|dislik|disagree|struggl).*|yet|free|"
    r"hardly|barely|rarely|seldom|little|few|only|nor|bar(?:red)?|ban(?:ned)?|wrong|lost|trouble"
)
_PREFIXED = regex.compile(r"(?:dis|mis|im|in|ir|il)(.{4}).*")  # a negation if its stem was negated
_GENDERED = {"he", "him", "his", "himself"}, {"she", "her", "hers", "herself"}
_NAME = regex.compile(r"(?<=[^.?!:\"“ ] )\p{Lu}\w+|\b(?=\w\w*?\p{Lu})\w+")
_SYMMETRIC = {"and", "or", "nor", "but", "is", "are", "was", "were"}
_MOVABLE = {"after", "before", "because", "if", "when", "while", "so", "since", "in", "on", "at"}


def fault(source: str, rewrite: str) -> str | None:
    """The name of the first rule that the rewrite breaks, such as "changes a name", or None."""
    return next((what for what, rule in RULES.items() if rule(source, rewrite)), None)


def changes_a_number(source: str, rewrite: str) -> bool:
    def numbers(text: str) -> set[str]:
        spelt = {_VALUES[word] for word in words(text.replace("%", " percent ")) if word in _VALUES}
        return spelt | {number.replace(",", "") for number in _DIGITS.findall(text)}

    ours = numbers(source)
    changed = ours ^ numbers(rewrite)
    # "one" is too often no number to be counted as one, but it may stand for a 1.
    without = rewrite if "1" in ours else source
    return bool(changed - {"1"} if "one" in words(without) else changed)


def changes_a_negation(source: str, rewrite: str) -> bool:
    def lost(before: list[str], after: list[str]) -> bool:
        new, stems = set(after) - set(before), {word[:4] for word in before}
        stand_ins = sum(bool(_NEGATIVE.fullmatch(word)) for word in new)
        stand_ins += sum(match[1] in stems for match in map(_PREFIXED.fullmatch, new) if match)
        counts = [sum(word in _NEGATIONS for word in side) for side in (before, after)]
        return counts[0] > counts[1] + stand_ins

    ours, theirs = expanded_words(source), expanded_words(rewrite)
    return lost(ours, theirs) or lost(theirs, ours)


def changes_a_name(source: str, rewrite: str) -> bool:
    ours, theirs = (set(regex.findall(r"\w+", text.casefold())) for text in (source, rewrite))

    def lacks(others: set[str], text: str) -> bool:
        names = {name.casefold() for name in _NAME.findall(" ".join(text.split()))} - {"ok"}
        if 3 * len(names) > 2 * len(text.split()):  # a title or a shout, whose capitals say nothing
            return False
        return any(not {name, f"{name}s", name.removesuffix("s")} & others for name in names)

    lost, invented = lacks(theirs, source), lacks(ours, rewrite)
    # A name may become a pronoun, but "he" may not become "she".
    he, she = (bool(ours & one) for one in _GENDERED)
    turned = he != she and bool(theirs & _GENDERED[he])
    return lost or invented or turned


def exchanges_roles(source: str, rewrite: str) -> bool:
    """Two phrases have changed places, and all else, with the words between them, has stayed."""
    before, after = words(source), words(rewrite)
    differing = [place for place, (a, b) in enumerate(zip(before, after, strict=False)) if a != b]
    if not differing or Counter(before) != Counter(after):
        return False
    before, after = (side[differing[0] : differing[-1] + 1] for side in (before, after))
    return any(
        after == before[end:] + before[start:end] + before[:start]
        and not {*before[start:end]} <= _SYMMETRIC | {"the", "a", "i", "we"}
        and not {before[0], before[end]} & _MOVABLE
        for start, end in combinations(range(1, len(before)), 2)
    )


def is_garbled(source: str, rewrite: str) -> bool:
    """It stutters, loops, leaves a bracket or a quotation open, or holds half of a character."""

    def flaws(text: str) -> tuple[int, ...]:
        own = words(text)
        phrases = Counter(zip(own, own[1:], own[2:], own[3:], strict=False))
        return (
            sum(first == second for first, second in pairwise(own)),
            max(phrases.values(), default=1),
            abs(text.count("(") - text.count(")")),
            text.count('"') % 2,
            text.count("\ufffd"),
        )

    worse = any(new > old for old, new in zip(flaws(source), flaws(rewrite), strict=True))
    return worse or len(words(rewrite)) > 2 * len(words(source)) + 6


def changes_the_form(source: str, rewrite: str) -> bool:
    """One is a question and the other is not. At least one must have a final mark to tell by."""
    marked = bool(final_mark(source) or final_mark(rewrite))
    return marked and is_question(source) != is_question(rewrite)


RULES: dict[str, Callable[[str, str], bool]] = {
    "is garbled": is_garbled,
    "changes a number": changes_a_number,
    "changes a negation": changes_a_negation,
    "changes a name": changes_a_name,
    "exchanges who does what": exchanges_roles,
    "mixes up question and statement": changes_the_form,
}
