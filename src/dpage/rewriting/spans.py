"""Spans: the parts of a text that a rewrite must keep exactly, such as numbers, links and terms.

Every expression here must take time in proportion to the text. So a repeat is possessive or has a
bound, or else a lookbehind lets it start only once in a run of like characters.
"""

import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import count, cycle
from typing import NamedTuple

import regex

from dpage.text.conventions import final_mark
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
EMOJI = r"(?:\p{Regional_Indicator}|(?=\p{Extended_Pictographic}|[#*\d]\ufe0f?\u20e3)(?![©®™])\X)+"

# A link, or an entity as Rasa marks it: [Leeds](town) or [Leeds]{"entity": "town"}.
_LABELLED = regex.compile(
    r"!?\[(?P<words>(?:[^\[\]]++|\[[^\[\]]*+\])++)\]"
    r"(?:\((?:[^()]++|\([^()]*+\))*+\)|\{[^{}]*+\}|\[[^\[\]]*+\])"
)
_STYLED = [
    r"<(?P<tag>\w++)(?: [^<>]*+)?>(?P<words>.{1,500}?)</(?P=tag)>",
    r"(?<![\w*])(?P<style>\*{1,3}|_{1,2}|~~)"
    r"(?P<words>[^\s*_](?:.{0,500}?[^\s*_])??)(?P=style)(?![\w*])",
]
_QUOTATIONS = [
    r'(?<![\w"\\])"(?=\S)[^"]{1,1000}+(?<=\S)"(?!\w)',
    r"“[^“”]{1,1000}+”|„[^„“]{1,1000}+“|«[^«»]{1,1000}+»",
    r"(?<![\w'’])['‘](?=\w)(?:[^'‘’]|(?<=\w)['’](?=\w)){1,300}+(?<=\S)['’](?!\w)",
]
# The conversions of C's printf, and Python's {}: a program fills these by their order.
_PRINTF = regex.compile(
    r"%%(*SKIP)(*FAIL)|(?:(?<!\d)|(?=%[sd]\b))%[-+#0']{0,5}+(?:\d++|\*)?(?:\.(?:\d*+\*?))?"
    r"(?:hh|ll|(?:I|wf?)\d\d?|DD|[hljztLqHD])?"
    r"(?:(?P<number>[diouxXbBeEfFgGaA])|[cCsSpnm@])(?P<unit>\w*+)"
)
_CONVERSIONS = [
    _PRINTF,
    r"(?<![\w%])% \d*+(?:\.\d++)?l{0,2}[dif](?![\w'])|\{(?:[:!][^{}]*+)?\}",
]
_PLACEHOLDERS = [r"%(?:\(\w++\)|\d++\$)[-+#\d.]*+(?:hh|ll|[hljztL])?[a-zA-Z@]|%%|\$[A-Za-z_]\w*+"]
_ESCAPE = r"(?<![^\s(\"])[^\s\\(\"]*+\\\S+(?<![.,;:?!)])"  # a word with a backslash in it
_TAG = r"</?[A-Za-z][^<>]*+>"
ADDRESSES = (
    r"\b(?:[a-z][a-z\d+]{0,20}+://|www\.)(?:[^\s<>\"`()]|\([^\s()]*\))+(?<![.,;:!?'*\]”’])",
    r"(?<![\w.+-])[\w.+-]++@[\w-]+(?:\.[\w-]+)+",
)
_PLAIN = [
    r"(?::[\w:]{1,20}:)?(?<!`)(?P<ticks>`++).{1,2000}?(?<!`)(?P=ticks)(?!`)_{0,2}",
    r"\$\$[^$]{1,1000}+\$\$|(?<![\w$])\$(?=\S)[^$]{1,300}+(?<=\S)\$(?!\w)|<!--(?:[^<>]|(?<!--)>)*+>",
    *ADDRESSES,
    rf"(?<![\w/.])(?:~|\.\.?)?(?:/{_FILE})+/?|(?:\b[A-Z]:|\\)(?:\\{_FILE})+\\?",
    rf"(?<![\w./-])[\w.-]++(?:/{_FILE}){{2,}}/?",
    # The name of a file or a site.
    r"(?<![\w./-])(?:[\w.-]++/[\w-]++|(?:\w?\.)?[\w-]{2,}+)(?:\.[a-z]\w+)+(?:/[\w/?=&#%-]*)?",
    r"&#?\w++;|\[[^\[\]]{1,200}+\]|(?<![\w-])--[a-z][\w-]*(?:=\w+)?|(?<!\w)[@#]\w+",
    rf"\b(?:{_DAY} (?:of )?{_MONTH}|{_MONTH} {_DAY})(?:,? \d{{4}})?{EDGE}|\b{_MONTH} \d{{4}}\b",
    # A number with its sign and unit, or an id: anything that holds a digit or an underscore.
    rf"(?<!{_LETTER})(?:[-+−](?=[\d\p{{Sc}}]))?(?:\p{{Sc}}|{_CURRENCY} (?=\d))?"
    rf"(?=(?:[^\W\d_{UNSPACED}]++[-/.:]?){{0,8}}+[\d_]){_LETTER}+(?:{_JOINT}{_LETTER}+)*"
    rf"(?: ?(?:[%°][CF]?(?!\w)|\p{{Sc}}(?!\d)|{_UNIT}|[ap]\.m\.(?= \p{{Ll}}|,)))*",
    EMOJI,
]
_ALWAYS = {"conversion": _CONVERSIONS, "placeholder": _PLACEHOLDERS, "escape": [_ESCAPE]}
_USUAL = {"marked": [_LABELLED, *_STYLED], "quotation": _QUOTATIONS, "tag": [_TAG], "plain": _PLAIN}
_BRACE = regex.compile(r"[$%#]?\{|\}")
# For matching terms, all apostrophes are alike, and so are all spaces.
_ALIKE = str.maketrans("’‘ʼ´′\u00a0\u202f\u2009\t\n", "'''''     ")


class Span(NamedTuple):
    start: int
    end: int
    text: str
    kind: str  # a key of _ALWAYS or _USUAL, or "term" for one that the user named
    words: str  # the text without any label or style
    ordered: bool = False  # whether it must keep its order among other such spans


class SpanFinder:
    """Finds a user's terms and regular expressions.

    With `placeholders` it also finds what a program fills in or decodes, and with `usual` it finds
    those and all else that nobody wants reworded.
    """

    def __init__(
        self,
        terms: tuple[str, ...],
        expressions: tuple[str, ...],
        usual: bool,
        placeholders: bool = False,
    ) -> None:
        self._terms = _any_of(terms) if terms else None
        self._braces = usual or placeholders
        kinds = (
            {"term": expressions} | (_ALWAYS if self._braces else {}) | (_USUAL if usual else {})
        )
        self._finders = [(kind, regex.compile(one)) for kind in kinds for one in kinds[kind]]

    def every(self, text: str) -> Iterator[Span]:
        """In no order, and with those that overlap."""
        if self._terms:
            for found in self._terms.finditer(text.translate(_ALIKE), overlapped=True):
                term = text[found.start() : found.end()]
                yield Span(found.start(), found.end(), term, "term", term)
        for kind, finder in self._finders:
            for found in finder.finditer(text):
                if found[0].strip():
                    words = found["words"] if kind == "marked" else found[0]
                    yield Span(
                        found.start(),
                        found.end(),
                        found[0],
                        kind,
                        words,
                        kind in ("conversion", "tag"),
                    )
        for start, end in _in_braces(text) if self._braces else ():
            yield Span(start, end, text[start:end], "placeholder", text[start:end])

    def __call__(self, text: str) -> list[Span]:
        """In order, with those that overlap made one."""
        spans: list[Span] = []
        for span in sorted(self.every(text), key=lambda span: (span.start, -span.end)):
            if not spans or span.start >= spans[-1].end:
                spans.append(span)
            elif span.end > spans[-1].end:
                ordered = span.ordered or spans[-1].ordered
                spans[-1] = Span(spans[-1].start, span.end, "", "plain", "", ordered)
            elif span.kind == "conversion":  # a pair of tags may move as a whole, but this may not
                spans[-1] = spans[-1]._replace(ordered=True)
        # The text of a merged span is cut out only now, so that a long chain is not copied often.
        for at, span in enumerate(spans):
            if not span.text:
                merged = text[span.start : span.end]
                spans[at] = span._replace(text=merged, words=merged)
        return spans

    def outside(self, text: str) -> str:
        """What is left to reword."""
        edges = [0, *(edge for span in self(text) for edge in (span.start, span.end)), len(text)]
        return " ".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))


def _in_braces(text: str) -> list[tuple[int, int]]:
    """The outermost pairs of braces. Those of ICU messages nest, as in {n, plural, one {…}}."""
    opened: list[int] = []
    pairs: list[tuple[int, int]] = []
    for brace in _BRACE.finditer(text):
        if brace[0] != "}":
            opened.append(brace.start())
        elif opened:
            start = opened.pop()
            while pairs and pairs[-1][0] > start:
                pairs.pop()
            pairs.append((start, brace.end()))
    return pairs


@lru_cache(maxsize=8)
def _any_of(terms: tuple[str, ...]) -> regex.Pattern[str]:
    """Whole words or their plurals, in any case."""
    plain = (" ".join(term.translate(_ALIKE).split()) for term in terms)
    spelt = {unicodedata.normalize(form, term) for term in plain for form in ("NFC", "NFD")}
    # POSIX matching, (?p), takes the longest term that matches, and not the first.
    return regex.compile(rf"(?pi){EDGE}\L<terms>(?:e?s)?{EDGE}", terms=spelt)


def unlabelled(text: str) -> str:
    """With only the words of each link or entity, since a label is no part of what a text says."""
    return str(_LABELLED.sub(r"\g<words>", text)) if "]" in text else text


def as_read(text: str) -> str:
    """As its reader will see it: without labels, and with a number or a name for each %d or %s."""
    numbers, names = count(21), cycle(("Orion", "Vega", "Lyra"))

    def value(found: regex.Match[str]) -> str:
        return f"{next(numbers) if found['number'] else next(names)}{found['unit']}"

    return str(_PRINTF.sub(value, unlabelled(text)))


def inner_mark(span: Span) -> str:
    """The final mark inside a quotation or styled words, which may end the sentence around them."""
    if span.kind not in ("marked", "quotation"):
        return ""
    return final_mark(span.words.rstrip("»“"))


_BLANK_OR_EMOJI = regex.compile(rf"(?:\s++|{EMOJI})++")
_WHOLLY_STYLED = [regex.compile(one) for one in _STYLED]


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
