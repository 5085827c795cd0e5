"""A text as its sentences and all else, and the same text with other sentences in their places."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

import regex

from dpage.rewriting import wrapping
from dpage.rewriting.sentences import Part, split
from dpage.rewriting.spans import SpanFinder
from dpage.rewriting.wrapping import Layout, Row
from dpage.text.escapes import Escapes
from dpage.text.letters import is_only_a_name, without_formalities
from dpage.text.markdown import Blocks, Line

_LINE_END = regex.compile(r"(\r\n|\r|\n)")


class Passage(NamedTuple):
    """A line of prose, or several that are one line wrapped. It is `text[start:end]`."""

    start: int
    end: int
    parts: list[Part]  # they add up to the passage, unwrapped and without its escapes
    escapes: Escapes
    layout: Layout

    @property
    def sentences(self) -> list[str]:
        return [part.text for part in self.parts if part.prose]


class Document(NamedTuple):
    text: str
    passages: list[Passage]

    def with_sentences(self, rewrites: Mapping[str, str], spans: SpanFinder) -> str:
        """The text with each sentence that is a key replaced. Only what changes is wrapped anew."""
        pieces, done = [], 0
        for start, end, parts, escapes, layout in self.passages:
            if any(prose and text in rewrites for text, prose in parts):
                new = "".join(rewrites.get(text, text) if prose else text for text, prose in parts)
                if wrapped := layout.wrap(escapes.added(new), spans):
                    pieces += [self.text[done:start], wrapped]
                    done = end
        return "".join([*pieces, self.text[done:]])


def segment(text: str, spans: SpanFinder) -> Document:
    """Find the sentences of a whole Markdown or plain text."""
    body = text.removeprefix("\ufeff")
    pieces = _LINE_END.split(body)
    lines, newline = pieces[::2], "".join(pieces[1:2])
    offsets = list(accumulate(map(len, pieces), initial=len(text) - len(body)))[::2]
    alone = not has_several_lines(body)
    paragraphs = list(Blocks(lines, separate=alone).paragraphs())

    runs: list[tuple[Line, list[Row], int]] = []  # a passage's first line, rows and wrapping width
    for paragraph in without_formalities(lines, paragraphs, separate=alone):
        bounds = [(offsets[at] + start, offsets[at] + end) for at, start, end in paragraph]
        next_starts = [start for start, _ in bounds[1:]] + [bounds[-1][1]]
        rows = [
            Row(text[start:end], line.start, text[end:next_start])
            for line, (start, end), next_start in zip(paragraph, bounds, next_starts, strict=True)
        ]
        done, width = 0, wrapping.width_of(rows)
        for own in wrapping.passages(rows, spans):
            runs.append((paragraph[done], own, width))
            done += len(own)

    margin = max((width for _, rows, width in runs if len(rows) > 1), default=0)
    passages = []
    for line, rows, width in runs:
        source = "".join(row.text + row.ending for row in rows[:-1]) + rows[-1].text
        if not alone and is_only_a_name(source):
            continue
        layout = Layout(line.start, [row.ending for row in rows[:-1]], width)
        if len(rows) == 1:  # in a wrapped text, a line that grows past the margin is wrapped too
            indent = regex.sub(r"[^>\t]", " ", lines[line.number][: line.start])
            fits = max(wrapping.WIDE, rows[0].width) <= margin
            layout = Layout(line.start, [newline + indent], margin if fits else None)
        start = offsets[line.number] + line.start
        passages.append(
            _passage(start, start + len(source), wrapping.unwrapped(rows), layout, spans)
        )
    return Document(text, passages)


def _passage(start: int, end: int, text: str, layout: Layout, spans: SpanFinder) -> Passage:
    escapes = Escapes.of(text)
    return Passage(start, end, list(split(escapes.removed(text), spans)), escapes, layout)


def has_several_lines(text: str) -> bool:
    return bool(_LINE_END.search(text.strip()))


class LineSegmenter:
    """For a file with a text on each line, which is given a block of lines at a time.

    It remembers enough of the earlier lines to know that a later one is, say, inside a code fence.
    """

    def __init__(self) -> None:
        self._context: list[str] = []

    def paragraphs(self, block: Sequence[str]) -> list[list[Line]]:
        """The prose of the next block, with its lines numbered from 0."""
        lines, known = [*self._context, *block], len(self._context)
        blocks = Blocks(lines, separate=True)
        self._context = blocks.context()
        return [
            new
            for paragraph in without_formalities(lines, list(blocks.paragraphs()), separate=True)
            if (new := [Line(at - known, *span) for at, *span in paragraph if at >= known])
        ]


def first_wrapped_line(block: Sequence[str], paragraphs: list[list[Line]]) -> int | None:
    """The number of a line that ends in mid-sentence, if a paragraph is plainly wrapped."""
    for paragraph in paragraphs:
        rows = [Row(block[at][start:end], start, "") for at, start, end in paragraph]
        if (broken := wrapping.first_broken_line(rows)) is not None:
            return paragraph[broken].number
    return None


def line_documents(
    block: Sequence[str], paragraphs: list[list[Line]], spans: SpanFinder
) -> Iterator[Document]:
    """Each line as a document of its own."""
    prose = {line.number: line for paragraph in paragraphs for line in paragraph}
    for number, text in enumerate(block):
        passages = []
        if number in prose:
            _, start, end = prose[number]
            passages = [_passage(start, end, text[start:end], Layout(start, [], None), spans)]
        yield Document(text, passages)
