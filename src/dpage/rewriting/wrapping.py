"""Which line breaks only wrap a paragraph, and wrapping its rewrite in the same way."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import regex

from dpage.rewriting.sentences import sentence_starts
from dpage.rewriting.spans import SpanFinder
from dpage.text.conventions import is_question
from dpage.text.markdown import can_start_a_line, is_one_paragraph
from dpage.text.words import FUNCTION_WORDS, UNSPACED

WIDE = 50  # characters; a shorter line is too short for its length to show that it was wrapped
WIDEST = 120  # nobody wraps at more columns than this

_SENTENCE_END = regex.compile(r"""(?r)[.?!:;…。？！]["'”’)\]*_]*+$""")
_ANY_SENTENCE_END = regex.compile(r"""[.?!]["'”’)\]*_]*+(?!\S)|[。？！]""")
# The last words of a line that cannot end a sentence, and of one that seldom does.
_UNFINISHED = regex.compile(r"(?r)(?<!\S)(?:the|an?|my|your|our|their|its|and|or|but|because)$")
_DANGLING = regex.compile(r"(?r)(?<!\S)(?:of|to|in|on|at|by|for|from|with|as|that|is|are|was)$")
_OPENS_A_REQUEST = regex.compile(r"(?:i|how|what|why|where|please|can|do)\b")
_LABEL = regex.compile(r"\**\p{Lu}[\w -]{,20}+\**:\**(?: |$)")  # as in "Status: done"
_NO_SPACE = regex.compile(rf"[{UNSPACED}，。？！、]\n[{UNSPACED}]|\p{{L}}-\n\p{{Ll}}")
_BREAKABLE = regex.compile(
    rf"(?<=[^\s\\]) (?=\S)|(?<=[.?!]) ++(?=\S)|(?<=[{UNSPACED}，。？！、])(?=[{UNSPACED}])"
)


class Row(NamedTuple):
    """One line of a paragraph."""

    text: str
    column: int  # where the text starts
    ending: str  # all that stands between it and the text of the next line

    @property
    def width(self) -> int:
        return self.column + len(self.text)


def unwrapped(rows: Sequence[Row]) -> str:
    return "".join(_with_spaces(rows))


def _with_spaces(rows: Sequence[Row]) -> Iterator[str]:
    for row, after in pairwise(rows):
        yield row.text + ("" if _NO_SPACE.search(f"{row.text[-2:]}\n{after.text[0]}") else " ")
    yield rows[-1].text


def width_of(rows: Sequence[Row]) -> int:
    """The longest line, apart from any that an address may have pushed past the margin."""
    usual = [row for row in rows if "://" not in row.text and " " in row.text]
    return max(row.width for row in (usual if len(usual) > 1 else rows))


def passages(rows: list[Row], spans: SpanFinder) -> Iterator[list[Row]]:
    """The paragraph in runs of lines, of which each is to be read as if it were on one line."""
    if len(rows) == 1:
        yield rows
        return
    texts = list(_with_spaces(rows))
    text, width = "".join(texts), width_of(rows)
    found = spans(text)
    in_span = {at for span in found for at in range(span.start + 1, span.end)}
    starts = set(sentence_starts(text, found))
    full = [row.width > WIDE and _is_full(row, after, width) for row, after in pairwise(rows)]
    # Lines with no full stop among them are a list, unless their lengths or indents say otherwise.
    is_list = not (_ANY_SENTENCE_END.search(text) or all(full) or rows[1].column)

    joined: list[bool | None] = []  # None where a sentence ends with its line
    offsets = accumulate(map(len, texts))
    for (row, after), offset, is_full in zip(pairwise(rows), offsets, full, strict=False):
        if offset in in_span:
            joined.append(True)
        elif row.ending.startswith(("  ", "\\", " \\", "<", " <")):  # Markdown's hard line break
            goes_on = _dangles(row.text) or (is_full and after.text[0].islower())
            joined.append(goes_on and offset not in starts)
        elif offset in starts or row.text.endswith(":"):
            joined.append(None if is_full and not _LABEL.match(after.text) else False)
        else:
            joined.append(
                _dangles(row.text) or (not is_list and _goes_on(row, after, width, spans))
            )
    wrapped, first = True in joined, 0
    for at, joins in enumerate([*joined, False], 1):
        if not (wrapped if joins is None else joins):
            yield rows[first:at]
            first = at


def _is_full(row: Row, after: Row, width: int, share: float = 0.85) -> bool:
    """Whether the next line's first word would have brought this line near to the margin."""
    return row.width + 1 + len(after.text.split(maxsplit=1)[0]) > share * width


def _dangles(text: str) -> bool:
    return bool(_UNFINISHED.search(text) or _DANGLING.search(text))


def _goes_on(row: Row, after: Row, width: int, spans: SpanFinder) -> bool:
    """Whether a line with no final mark is continued by the next, and is not a title or an item."""
    own, next_words = row.text.split(), after.text.split()
    if row.text.endswith(","):
        return True
    if after.text[0].islower():
        return len(own) > 1 or len(next_words) > 1 or bool(_SENTENCE_END.search(after.text))
    opener = next_words[0].rstrip(",")
    if _LABEL.match(after.text) or (len(opener) > 1 and opener.lower() in FUNCTION_WORDS):
        return False
    if row.width > WIDE and " " in spans.outside(row.text).strip():
        return True
    has_words = any(map(str.isalpha, spans.outside(row.text)))
    is_sentence = any(word.lower() in FUNCTION_WORDS for word in own)
    return has_words and (is_sentence or _is_full(row, after, width))


def first_broken_line(rows: Sequence[Row]) -> int | None:
    """Which line ends in mid-sentence, if this is surely wrapped prose and no list of texts."""
    if len(rows) < 2 or not any(_SENTENCE_END.search(row.text) for row in rows[1:]):
        return None
    width, broken, short = width_of(rows), [], 0
    has_capitals = not rows[0].text[0].islower() or any(". " in row.text for row in rows)
    for at, (row, after) in enumerate(pairwise(rows)):
        is_full = row.width >= 30 and _is_full(row, after, width, 0.8)
        if _SENTENCE_END.search(row.text):
            short += not is_full
        elif not (is_full or _dangles(row.text)):
            return None
        elif _UNFINISHED.search(row.text) or (has_capitals and _continues(row, after)):
            broken.append(at)
    mostly_broken = 4 * len(broken) >= len(rows) - 1 and short <= len(broken)
    return broken[0] if broken and mostly_broken and width <= WIDEST else None


def _continues(row: Row, after: Row) -> bool:
    if after.text[0].islower():
        return not _OPENS_A_REQUEST.match(after.text)
    is_name = after.text.split()[0].lower() not in FUNCTION_WORDS
    is_cut = row.width > WIDE or not is_question(row.text)  # "What is it for" may be whole
    return is_name and is_cut and _dangles(row.text)


class Layout(NamedTuple):
    """How a passage is wrapped."""

    column: int  # where its first line starts
    breaks: list[str]  # each line end, with the next line's indentation and markers
    width: int | None  # None if it stays on one line, however long

    def wrap(self, text: str, spans: SpanFinder) -> str | None:
        """None if the text would be read as Markdown's syntax, however it is wrapped."""
        lines = list(self._lines(text, spans, self.width)) if self.width else [text]
        if not is_one_paragraph(lines):
            return None
        return lines[0] + "".join(self._break(at) + line for at, line in enumerate(lines[1:]))

    def _break(self, number: int) -> str:
        return self.breaks[min(number, len(self.breaks) - 1)]

    def _lines(self, text: str, spans: SpanFinder, width: int) -> Iterator[str]:
        """Each is filled in turn. A span is not broken unless it is wider than a whole line."""
        whole = (span for span in spans(text) if span.kind == "term" or len(span.text) < width)
        in_span = {at for span in whole for at in range(span.start + 1, span.end)}
        gaps = [
            gap.span()
            for gap in _BREAKABLE.finditer(text)
            if gap.start() not in in_span and can_start_a_line(text[gap.end() : gap.end() + 40])
        ]
        start, column, number = 0, self.column, 0
        for (end, resume), (next_end, _) in pairwise([*gaps, (len(text), 0)]):
            if column + next_end - start > width:
                yield text[start:end]
                indent = regex.split(r"[\r\n]", self._break(number))[-1]
                start, column, number = resume, len(indent), number + 1
        yield text[start:]
