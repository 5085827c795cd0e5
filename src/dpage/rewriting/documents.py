"""Cutting a text into its sentences and all else, and putting each pattern's version together."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import regex
import sentencex

from dpage.rewriting.rewrites import Rewrites
from dpage.rewriting.spans import SpanFinder, split_margins

CODE = "it is code or a table"

# Indentation, and the markers of quotations, lists, tasks, headings and footnotes.
_MARKERS = regex.compile(r"(?:\s++|>|(?:[-*+•]|\d{1,9}[.)]|#{1,6}|\[[ xX]\]|\[\^\w+\]:)(?=\s))*")
_LINE_END = regex.compile(r"(?r)(?:\s+#+|\\)?\s*$")  # a heading's closing marker, or a line break
_FENCE = regex.compile(r"`{3,}(?=[^`]*$)|~{3,}")
_NOT_PROSE = regex.compile(
    r"\s*\|.*\|\s*$|\s*\[[^\]^]+\]: \S+|(?: {4}|\t)(?!\s*(?:[-*+]|\d+[.)])\s)(?!.*[.?!]\W*$)"
)


class Part(NamedTuple):
    text: str
    prose: bool = False  # a sentence, which is to be rewritten
    code: bool = False


class Segmenter:
    """The parts of a text add up to it exactly."""

    def __init__(self, spans: SpanFinder, one_file: bool) -> None:
        """If the texts are the lines of `one_file`, a fence stays open from one to the next."""
        self.spans, self.one_file, self.fence = spans, one_file, ""

    def __call__(self, text: str) -> list[Part]:
        self.fence = self.fence if self.one_file else ""
        return [part for line in regex.split(r"(?<=\n)", text) for part in self._line(line)]

    def _line(self, line: str) -> Iterator[Part]:
        start = _MARKERS.match(line).end()
        fence, within = _FENCE.match(line, start), self.fence
        if fence and not within:
            self.fence = fence[0]
        elif fence and fence[0].startswith(within) and not line[fence.end() :].strip():
            self.fence = ""
        if fence or within or _NOT_PROSE.match(line):
            yield Part(line, code=True)
            return
        end = max(start, _LINE_END.search(line).start())
        before, middle, after = split_margins(line[start:end])
        yield Part(line[:start] + before)
        yield from self._sentences(middle)
        yield Part(after + line[end:])

    def _sentences(self, text: str) -> Iterator[Part]:
        # Spans are blanked out for the splitter, since a full stop inside one ends no sentence.
        blanked = list(text)
        for span in self.spans(text):
            if span.kind != "plain" or not regex.fullmatch(r"[\w\s]+|\W+", span.text):
                ends = span.kind == "marked" and span.words[-1] in ".?!"
                blanked[span.start : span.end] = "X".ljust(len(span.text) - ends, "x") + "." * ends
        found = sentencex.get_sentence_boundaries("en", "".join(blanked))
        starts = sorted({0, *(sentence["start_index"] for sentence in found)})
        for start, end in zip(starts, [*starts[1:], len(text)], strict=True):
            before, sentence, after = split_margins(text[start:end])
            yield from (Part(before), Part(sentence, prose=bool(sentence)), Part(after))


def joined(
    source: str, parts: list[Part], results: Mapping[str, Rewrites], numbers: list[int]
) -> Rewrites:
    """A version for each pattern, in which a sentence with no sound rewrite stays as it was.

    A version's score is the sum of its new sentences', and its meaning that of the worst of them.
    """
    versions, scores, meanings = [], [], []
    for place, number in enumerate(numbers):
        texts, score, meaning = [], 0.0, 1.0
        for part in parts:
            result = results[part.text] if part.prose else None
            at = _place_in(result, place, number, numbers[:place].count(number)) if result else None
            texts.append(part.text if not result or at is None else result.paraphrases[at])
            if result and at is not None:
                score += result.scores[at]
                meaning = min(meaning, result.meaning[at]) if result.meaning else meaning
        versions.append("".join(texts))
        scores.append(score)
        meanings.append(meaning)
    repeated = [text in (source, *versions[:place]) for place, text in enumerate(versions)]
    return Rewrites(source, versions, scores, repeated, numbers, meanings)


def _place_in(result: Rewrites, place: int, number: int, earlier: int) -> int | None:
    """Of a pattern's sound output. `earlier` is how often the pattern was asked for before."""
    own = [place]
    if result.patterns is not None:
        own = [at for at, writer in enumerate(result.patterns) if writer == number][earlier:]
    return own[0] if own and result.is_sound(own[0]) else None
