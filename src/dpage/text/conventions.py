"""How a corpus is written: a text is fitted to that on its way in, and its rewrites fitted back."""

import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import regex

from dpage.text import punctuation
from dpage.text.punctuation import CLOSERS, NARROW, WIDE

USUAL = 0.9  # the share of a corpus's texts that must do a thing for it to be a convention
FEWEST = 10  # the fewest texts from which a convention is inferred

_MARKS = NARROW + WIDE
_QUESTION = regex.compile(
    r"(?i)^(?:(?:how|what|why|where|which|who|whose|whom)\b|when (?:do|does|did|is|are|was|will|"
    r"can|should)\b)|(?:^|[,.] )(?:is|are|am|was|were|does|did|can|could|will|would|should|has|"
    r"(?:do|have)(?= (?:i|you|we|they)\b))(?:n'?t)? (?:i|you|we|they|he|she|it|there|my|your|the|"
    r"this|that|an?|any\w*|some\w+)\b|^(?:is|are|does|did|can|could|should) "
    r"|^may (?:i|we) |^do \w+[^s\W]s "
)
_ATTACHED = regex.compile(
    r"(?i)(?<=\S)([,;:?!]+|(?<!\.)\.+$|n't|'(?:s|re|m|ve|ll|d))(?=[\s,;:?!.]|$)"
)
_DETACHED = regex.compile(r"(?i) ([,;:?!.]+|n't|'(?:s|re|m|ve|ll|d))(?= |$)")
_MARK = regex.compile(r"(?<=[^\s,;:?!.])([,;:?!]+|\.+$)(?=\s|$)")
_SPLIT = regex.compile(r"(?i) (?:n't|'(?:s|re|m|ve|ll|d))(?= |$)")  # a contraction
_INNER_STOP = regex.compile(r"(?<=\p{L}{3})\.(?= \p{Lu})")  # ends a sentence, and not the text
_ELLIPSIS = regex.compile(r"\.{2,}")
_WORD = regex.compile(r"\w+")


def final_mark(text: str) -> str:
    """The full stop, question mark or exclamation mark that ends the text, or ""."""
    text = text.rstrip(CLOSERS)
    return text[len(text.rstrip(_MARKS)) :][:1]


def is_question(text: str) -> bool:
    """By its question mark or, if it has no final mark at all, by its opening words."""
    return "?" in text or "？" in text or not (final_mark(text) or not _QUESTION.search(text))


@dataclass(frozen=True)
class Conventions:
    case: str | None = None  # "lower", or "sentence" if texts open with a capital
    spaced: bool | None = None  # whether punctuation is split off the word before it
    marks: str = ""  # the final marks in use, commonest first, if texts always have one
    worded: bool = True  # whether its texts hold letters, and not just numbers or symbols
    treebank: bool = False  # whether a bracket is spelt -lrb- and a quote ``

    @classmethod
    def of(cls, texts: Iterable[str]) -> Self:
        sample = [text for text in texts if text.strip()]

        def usual(habits: list[bool]) -> bool:
            return len(habits) >= FEWEST and sum(habits) >= USUAL * len(habits)

        cased = [text for text in sample if text.lower() != text.upper()]
        case = "lower" if len(cased) >= FEWEST and all(map(str.islower, cased)) else None
        case = "sentence" if usual([not text[0].islower() for text in cased]) else case
        shown = [spaced for spaced in map(_spaced, sample) if spaced is not None]
        spaced = True if usual(shown) else False if usual([not one for one in shown]) else None
        ends = list(map(final_mark, sample))
        counts = Counter(filter(None, ends))
        marks = [mark for mark, count in counts.most_common() if count > len(sample) / 20]
        worded = 2 * sum(any(map(str.isalpha, text)) for text in sample) >= len(sample)
        always = "".join(marks) if usual(list(map(bool, ends))) else ""
        treebank = bool(spaced) and any(map(punctuation.is_treebank, sample))
        return cls(case, spaced, always, worded, treebank)

    def fit(self, text: str) -> str:
        """The text with the corpus's case, spacing and final mark."""
        text = self._ending(self.marks, unicodedata.normalize("NFC", text))
        if self.marks and not final_mark(text):
            suitable = [mark for mark in self.marks if is_question(mark) == is_question(text)]
            text += " " * bool(self.spaced) + (suitable or self.marks)[0]
        if self.spaced:
            text = _INNER_STOP.sub(" .", " ".join(text.split()))
            text = punctuation.brackets_apart(text, self.treebank)
        if self.spaced is not None:
            text = _with_spacing(text, self.spaced)
        if self.case == "lower":
            return text.lower()
        if self.case == "sentence" and (text.islower() or _shouts(text)):
            return _capitalised(regex.sub(r"(?<!\S)i(?=[\s',?]|$)", "I", text.lower()))
        return text

    def restore(self, source: str, output: str) -> str:
        """`output`, which is in the corpus's manner, as the author of `source` would write it."""
        decomposed = unicodedata.normalize("NFC", source) != source == _decomposed(source)
        output = _decomposed(output) if decomposed else unicodedata.normalize("NFC", output)
        # A mark that the source lacks stays only where it shows that the output changed its form.
        added = self.marks and not final_mark(source)
        if added and (len(self.marks) == 1 or is_question(output) == is_question(source)):
            output = output.rstrip(_MARKS).rstrip()
        if self.spaced and not _spaced(source):
            output = _with_spacing(output, False)
        elif self.spaced is False and _spaced(source):
            output = (_ATTACHED if _SPLIT.search(source) else _MARK).sub(r" \1", output)
        if self.spaced:
            output = punctuation.brackets_like(source, output)
        if self._ending(self.marks, source) != source:
            output = self._ending(final_mark(source), output)
        if self.case == "sentence" and source.islower() and source[0].isalpha():
            return output.lower()
        if self.case == "sentence" and _shouts(source):
            return output.upper()
        if self.case == "lower" and source != source.lower():
            return _cased_as(source, output)
        return output

    def _ending(self, marks: str, text: str) -> str:
        """End `text` with marks that the model knows; it would read an unknown one as bytes."""
        only_one = self.marks in tuple(WIDE)
        return (punctuation.ending_with if only_one else punctuation.ending_like)(marks, text)


def _decomposed(text: str) -> str:
    return unicodedata.normalize("NFD", text)


def _spaced(text: str) -> bool | None:
    """Whether most of its punctuation is split off from words; None if it has none."""
    text = _ELLIPSIS.sub("", text)  # which people set apart in any style
    apart = len(_DETACHED.findall(text))
    joined = len(_ATTACHED.findall(_DETACHED.sub("", text)))
    return apart > joined if apart or joined else None


def _with_spacing(text: str, spaced: bool) -> str:
    return str(_ATTACHED.sub(r" \1", text) if spaced else _DETACHED.sub(r"\1", text))


def _shouts(text: str) -> bool:
    """Whether it is all in capitals, and too long to be just an abbreviation or two."""
    return text.isupper() and sum(word.isupper() for word in text.split()) > 2


def _capitalised(text: str) -> str:
    first = text.split(" ", 1)[0].rstrip(",.?!")
    is_word = first.replace("'", "").isalpha()  # and not, say, an address
    return text[:1].upper() + text[1:] if is_word else text


def _cased_as(source: str, output: str) -> str:
    """Each word as the source has it, where its capital does not merely open a sentence."""
    if source.isupper():
        return output.upper()
    spelling = {"i": "I"}
    for word in _WORD.finditer(source):
        opens = not word.start() or final_mark(source[: word.start()].rstrip())
        if not opens or word[0][1:] != word[0][1:].lower():
            spelling[word[0].lower()] = word[0]
    cased: str = _WORD.sub(lambda word: spelling.get(word[0], word[0]), output)
    if source[0].isupper():
        cased = regex.sub(r"(?<=^|[.?!] )\p{Ll}+\b", lambda word: word[0].capitalize(), cased)
    return cased
