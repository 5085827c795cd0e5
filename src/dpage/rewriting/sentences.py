"""Splitting a text into sentences, and making each rewrite fit the place of its sentence."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import regex
import sentencex

from dpage.config.rewriting import Decoding
from dpage.models.base import Candidate, Lists
from dpage.rewriting.spans import Span, SpanFinder, inner_mark, split_margins, unlabelled
from dpage.rewriting.wrapper import Wrapper
from dpage.text import punctuation
from dpage.text.conventions import final_mark
from dpage.text.letters import is_only_a_name
from dpage.text.words import FUNCTION_WORDS

MARKUP = "*_`~[]<>{}|\\\n\r"  # a rewrite has as many of each of these as its sentence

# A backslash and an n, as in a program's strings, where it separates sentences.
_ESCAPED_BREAK = regex.compile(
    r"((?<=^|[.?!:]|[\s\w](?=\\n\\n|\\r\\n\\r|(?:\\r)?\\n(?:\p{Lu}|$)))(?:\\[rnt])++)"
)
_NOT_ASCII = regex.compile(r"[^ -~]")
_OTHER_STOP = regex.compile(r"(?V1)[\p{Sentence_Terminal}--[.?!]]++[\p{Pe}\p{Pf}]*+")
_LOWER_CASE_WORD = regex.compile(r"\p{Ll}[\p{Ll}-]*+(?![\w./@])|\p{Ll}++(?=\.$)")


class Part(NamedTuple):
    text: str
    prose: bool = False  # whether it is a sentence, which is to be rewritten


def split(text: str, spans: SpanFinder) -> Iterator[Part]:
    """The sentences of a text of one line, and all between them. The parts add up to the text."""
    for at, piece in enumerate(_at_escaped_breaks(text, spans)):
        if at % 2:
            yield Part(piece)
            continue
        before, middle, after = split_margins(piece)
        yield Part(before)
        for start, end in pairwise([*sentence_starts(middle, spans(middle)), len(middle)]):
            opening, sentence, closing = split_margins(middle[start:end])
            is_signature = start > 0 and is_only_a_name(sentence)  # as in "See you soon. Tom"
            prose = bool(sentence) and not is_signature
            yield from (Part(opening), Part(sentence, prose), Part(closing))
        yield Part(after)


def _at_escaped_breaks(text: str, spans: SpanFinder) -> list[str]:
    """Text and breaks in turn. What looks like a break inside code or a path is none."""
    if "\\" not in text:
        return [text]
    others = (span for span in spans.every(text) if span.kind != "escape")
    in_span = {at for span in others for at in range(span.start + 1, span.end)}
    cuts = [one.span() for one in _ESCAPED_BREAK.finditer(text) if one.start() not in in_span]
    return [text[a:b] for a, b in pairwise([0, *(at for cut in cuts for at in cut), len(text)])]


def sentence_starts(text: str, spans: list[Span]) -> list[int]:
    # Spans are blanked out for the splitter, since a full stop inside one ends no sentence.
    blanked = list(text)
    for span in spans:
        if span.kind != "plain" or not regex.fullmatch(r"[\w\s]++|\W++", span.text):
            ends = bool(inner_mark(span)) and not text[span.end : span.end + 2].strip().islower()
            blanked[span.start : span.end] = "X".ljust(len(span.text) - ends, "x") + "." * ends
    text = punctuation.straight("".join(blanked))
    # sentencex can crash on a character of several bytes, so it is shown only ASCII.
    found = sentencex.get_sentence_boundaries("en", _NOT_ASCII.sub(_as_ascii, text))
    starts = {sentence["start_index"] for sentence in found}
    starts |= {stop.end() for stop in _OTHER_STOP.finditer(text)}
    return [0, *sorted(starts - {0, len(text)})]


def _as_ascii(found: regex.Match[str]) -> str:
    character: str = found[0]
    if character.isalnum():
        return "x" if character.islower() else "X"
    return " " if character.isspace() else "-"


@dataclass(frozen=True)
class SentenceGenerator(Wrapper):
    """Its candidates open and end as their sentence does, and bring no markup of their own."""

    spans: SpanFinder

    def candidates(
        self, texts: Sequence[str], decoders: Sequence[int], settings: Decoding, best: int
    ) -> list[Lists]:
        # A model has learnt whole sentences, so it is shown a full stop in place of a colon.
        shown = [f"{text[:-1]}." if text[-1] in ":;," else text for text in texts]
        found = self.model.candidates(shown, decoders, settings, best)
        return [
            [self._fitting(text, own) or [Candidate(text, 0.0)] for own in lists]
            for text, lists in zip(texts, found, strict=True)
        ]

    def _fitting(self, source: str, candidates: list[Candidate]) -> list[Candidate]:
        spans = self.spans(source)
        counts = {kept: source.count(kept) for kept in [*MARKUP, *(span.text for span in spans)]}
        fitting = []
        for text, score in candidates:
            ended = _ending_like(source, text.strip())
            for version in (_opening_like(source, ended, spans), ended) if ended else ():
                if all(version.count(kept) == count for kept, count in counts.items()):
                    fitting.append(Candidate(version, score))
                    break
        return fitting


def _ending_like(source: str, text: str) -> str | None:
    """None if the source ends inside a quotation or a bracket, and the text does not."""
    bare, mark = text.rstrip(".?!:;, "), final_mark(source)
    if source.endswith((":", ";", ",", "..")):
        return bare + source[len(source.rstrip(".:;, ")) :]
    if not mark:
        return text.removesuffix(".").rstrip()
    ending = source[len(source.rstrip(punctuation.CLOSERS)) - 1 :]
    if len(ending) > 1:
        return text if text.endswith(ending) else None
    return text if final_mark(text) or not bare else bare + mark


def _opening_like(source: str, text: str, spans: list[Span]) -> str:
    """If a name in lower case opens the source, it stays so, and any other opener gets a capital.

    A source that is simply typed in lower case, such as "how do i swim", is followed as it is.
    """
    plain = unlabelled(source)
    if plain[0].isupper() or (plain.islower() and plain[-1] not in ".:!"):
        return text
    if not spans or spans[0].start:
        name = plain.split()[0].rstrip(",:.")
        if not name[:1].islower() or name.partition("'")[0] in FUNCTION_WORDS:
            return text
        if name.capitalize() not in source:
            text = regex.sub(rf"\b{regex.escape(name.capitalize())}\b", lambda _: name, text)
        if text.startswith(name) or name not in text:
            return text
    return text[0].upper() + text[1:] if _LOWER_CASE_WORD.match(text) else text
