"""The parts of a text that a rewrite must keep exactly."""

import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import regex

from dpage.text.words import UNSPACED
from dpage.text.words import WORD_CHARACTER as _LETTER

# Matches anywhere but inside a word or a number.
EDGE = rf"(?:(?<!{_LETTER})|(?!{_LETTER}))(?!(?<=\d)[.,:]\d)(?!(?<=\d[.,:])\d)"

_MONTH = (
    r"(?:January|February|March|April|May|June|July|August|September|October|November|December|"
    r"(?:Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec)(?:\.(?= \d))?)"
)
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_CURRENCY = r"(?:USD|EUR|GBP|JPY|CHF|CAD|AUD|INR|CNY)"
_UNIT = rf"(?:[mb]illion|thousand|[ap]m|[AP]M|[kMGT]B|KB|[kcm]m|[km]g|ml|ms|{_CURRENCY})\b"
_JOINT = r"(?:[-/.:]|(?<=\d)[, ](?=\d))"
_FILE = r"[\w.@~*-]*[\w*]"
EMOJI = r"(?:(?=\p{Extended_Pictographic}|\p{Regional_Indicator}|[#*\d]\ufe0f?\u20e3)(?![©®™])\X)+"

# Words with a label or a style, which has to move with them.
_MARKED = [
    r"!?\[(?P<words>[^\[\]]+)\](?:\((?:[^()]|\([^()]*\))*\)|\{[^{}]*\}|\[[^\[\]]*\])",
    r"<(?P<tag>\w+)(?: [^<>]*)?>(?P<words>.{1,500}?)</(?P=tag)>",
    r"(?<![\w*])(?P<style>\*{1,3}|_{1,2}|~~)"
    r"(?P<words>[^\s*_](?:.{0,500}?[^\s*_])??)(?P=style)(?![\w*])",
]
# A program fills or pairs these by their order.
_ORDERED = [r"(?<!\d)%[-+#\d.]*l?[sdifx@](?!\w)", r"\{(?::[^{}]*)?\}", r"</?[A-Za-z][^<>]*>"]
ADDRESSES = (
    r"\b(?:[a-z][a-z\d+]*://|www\.)(?:[^\s<>\"`()]|\([^\s()]*\))+(?<![.,;:!?'*\]”’])",
    r"(?<![\w.+-])[\w.+-]++@[\w-]+(?:\.[\w-]+)+",
)
_PLAIN = [
    r"(?<!`)(?P<ticks>`+)[^`].*?(?P=ticks)",
    *ADDRESSES,
    rf"(?<![\w/.])(?:~|\.\.?)?(?:/{_FILE})+/?|(?:\b[A-Z]:|\\)(?:\\{_FILE})+\\?",
    rf"(?<![\w./-])[\w.-]++(?:/{_FILE}){{2,}}/?",
    # The name of a file or a site.
    r"(?<![\w./-])(?:[\w.-]++/[\w-]++|(?:\w?\.)?[\w-]{2,}+)(?:\.[a-z]\w+)+(?:/[\w/?=&#%-]*)?",
    r"\{\{.*?\}\}|[$%#]?\{[^{}]+\}|%(?:\(\w+\)|\d+\$)[\d.]*[a-z@]|\$[A-Za-z_]\w*|&#?\w+;",
    r"\[\^?[A-Z\d_]+\]|(?<![\w-])--[a-z][\w-]*(?:=\w+)?|(?<!\w)[@#]\w+",
    rf"\b(?:{_DAY} (?:of )?{_MONTH}|{_MONTH} {_DAY})(?:,? \d{{4}})?{EDGE}|\b{_MONTH} \d{{4}}\b",
    # A number with its sign and unit, or an id: anything that holds a digit or an underscore.
    rf"(?<!{_LETTER})(?:[-+−](?=[\d\p{{Sc}}]))?(?:\p{{Sc}}|{_CURRENCY} (?=\d))?"
    rf"(?=(?:[^\W\d_{UNSPACED}]++[-/.:]?){{0,8}}+[\d_]){_LETTER}+(?:{_JOINT}{_LETTER}+)*"
    rf"(?: ?(?:[%°][CF]?(?!\w)|\p{{Sc}}(?!\d)|{_UNIT}|[ap]\.m\.(?= \p{{Ll}}|,)))*",
    EMOJI,
]


class Span(NamedTuple):
    start: int
    end: int
    text: str
    kind: str  # "marked", "ordered", "plain", or the user's "term"
    words: str  # the text without any label or style


class SpanFinder:
    """Finds a user's terms and expressions and, if `usual`, all that no one wants reworded."""

    def __init__(self, terms: tuple[str, ...], expressions: tuple[str, ...], usual: bool) -> None:
        self._finders = [("term", regex.compile(one)) for one in expressions]
        self._terms = _any_of(terms) if terms else None
        self._finders += [("term", self._terms)] if terms else []
        if usual:
            kinds = {"marked": _MARKED, "ordered": _ORDERED, "plain": _PLAIN}
            self._finders += [(kind, regex.compile(one)) for kind in kinds for one in kinds[kind]]

    def every(self, text: str) -> Iterator[Span]:
        """Overlapping ones too."""
        for kind, finder in self._finders:
            for found in finder.finditer(text, overlapped=finder is self._terms):
                if found[0].strip():
                    words = found["words"] if kind == "marked" else found[0]
                    yield Span(found.start(), found.end(), found[0], kind, words)

    def __call__(self, text: str) -> list[Span]:
        """In order, with those that overlap made one."""
        spans: list[Span] = []
        for span in sorted(self.every(text), key=lambda span: (span.start, -span.end)):
            if not spans or span.start >= spans[-1].end:
                spans.append(span)
            elif span.end > spans[-1].end:
                both = text[spans[-1].start : span.end]
                spans[-1] = Span(spans[-1].start, span.end, both, "plain", both)
        return spans

    def outside(self, text: str) -> str:
        """What is left to reword."""
        for span in reversed(self(text)):
            text = f"{text[: span.start]} {text[span.end :]}"
        return text


@lru_cache(maxsize=8)
def _any_of(terms: tuple[str, ...]) -> regex.Pattern[str]:
    """Whole words, or their plurals. A term in lower case stands for itself in any case."""
    spelt = {unicodedata.normalize(form, term.strip()) for term in terms for form in ("NFC", "NFD")}
    lower = {term for term in spelt if term.islower()}
    lists = {"exact": spelt - lower, "lower": lower}
    options = [r"\L<exact>"] * bool(lists["exact"]) + [r"(?i:\L<lower>)"] * bool(lower)
    # POSIX matching takes the longest option, not the first.
    pattern = rf"(?p){EDGE}(?:{'|'.join(options)})(?:e?s)?{EDGE}"
    return regex.compile(pattern, **{name: some for name, some in lists.items() if some})


_BLANK_OR_EMOJI = regex.compile(rf"(?:\s++|{EMOJI})++")
_WHOLLY_STYLED = [regex.compile(one) for one in _MARKED[1:]]


def split_margins(text: str) -> tuple[str, str, str]:
    """The text in three parts, of which a model need only see the middle.

    The outer parts hold white space, emoji, and any style that covers the whole.
    """
    runs = [run.span() for run in _BLANK_OR_EMOJI.finditer(text)]
    first = runs[0][1] if runs and runs[0][0] == 0 else 0
    last = max(first, runs[-1][0]) if runs and runs[-1][1] == len(text) else len(text)
    before, middle, after = text[:first], text[first:last], text[last:]
    for style in _WHOLLY_STYLED:
        if (found := style.match(middle)) and found.end() == len(middle):
            opening, inner, closing = split_margins(found["words"])
            start, end = found.span("words")
            return before + middle[:start] + opening, inner, closing + middle[end:] + after
    return before, middle, after
