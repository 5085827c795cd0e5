"""Where the paragraphs of a Markdown or plain text are, according to a CommonMark parser."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import regex
from markdown_it import MarkdownIt, rules_block
from markdown_it.common.html_blocks import block_names
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

MATH_LINES = 200  # how far the end of a formula is looked for
RAW_HTML_LINES = 200  # and the end of a <pre> or <script> inside other HTML

# The parser would drop the first four, or end a line at them, and then number lines differently.
# Text that was copied from a web page may have a no-break space after the marker of a list.
_AS_SPACES = str.maketrans("\r\n\f\v\u00a0", "     ")
_KEY = regex.compile(r"""[\w"'.-]++ *+[:=]|\[|#""")
_MATH = regex.compile(r"\$\$(?:\s*$|(?!\$).*(?:[\\=^_]|\$\$\s*$))|\\\[\s*$|\\begin\{")
_MATH_END = {"$$": "$$", "\\[": "\\]", "\\b": "\\end{"}  # by the first two characters of its start
_RAW_HTML = regex.compile(r"(?i)<(?:(?:pre|script|style|textarea|h[1-6])\b|[!?])")
_RAW_HTML_END = regex.compile(r"(?i)</(pre|script|style|textarea)>")
_RAW_HTML_TAG = regex.compile(r"(?i)<(?P<closes>/)?(?P<name>pre|script|style|textarea)(?![\w-])")
# To CommonMark these are paragraphs: a lone row of a table, and the directives of other dialects.
_NOT_PROSE = regex.compile(r"\|.*\|$|(?:\.\.|!!!|\?\?\?) |:::")
_ALIGNED = regex.compile(r"[^\s.?!](?: {3,}+|\t)\S")  # columns that are set out with spaces
_PLAIN_SENTENCE = regex.compile(r"\s*+\p{Lu}[\p{L}'’,]*+(?: [\w'’,.?!-]++){2,}+\s*$")
# The markers of tasks and footnotes, and of lists that CommonMark does not see.
_MARKER = regex.compile(r"(?:\[[ xX]\]|\[\^[\w-]++\]:|[•◦▪‣·]|(?P<number>\d{1,3}[.)]|\(?\w\)))\s+")
_HARD_BREAK = regex.compile(r"(?ri)(?:(?<!\\)\\|<br ?/?>)$")
_BLOCK_START = regex.compile(
    r"(?i)(?:[-+=_*:|#]++|\d{1,9}[.)]|\.\.)(?!\S)|[>|]|```|~~~|\$\$|\[\^[\w-]++\]:|<[!?]"
    rf"|</?(?:pre|script|style|textarea|{'|'.join(block_names)})\b"
)


class Line(NamedTuple):
    """The prose of one line, without indentation or markers, is `lines[number][start:end]`."""

    number: int
    start: int
    end: int


class Blocks:
    """The structure of a text, given as lines without their line ends.

    With `separate`, each line is a text of its own, such as an interface string. The text in a tag
    like <p> then counts as prose, and an underline makes a heading of only the line above it.
    """

    def __init__(self, lines: Sequence[str], separate: bool = False) -> None:
        self._lines = [line.translate(_AS_SPACES) for line in lines]
        self._separate = separate
        self._body = _after_front_matter(self._lines, separate)
        text = "\n".join([""] * self._body + self._lines[self._body :])
        self._tokens = _PARSER.parse(text + "\n", {"separate": separate})

    def paragraphs(self) -> Iterator[list[Line]]:
        """Headings, code, formulas, tables, HTML and front matter are in none of them."""
        for opening, inline in zip(self._tokens, self._tokens[1:], strict=False):
            if opening.type not in ("paragraph_open", "heading_open"):
                continue
            assert inline.map
            pieces = enumerate(inline.content.split("\n"), inline.map[0])
            lines = [self._located(number, piece) for number, piece in pieces]
            if opening.type == "heading_open" and not self._precedes_a_signature(opening):
                lines = lines[:-1] if self._separate else []
            if lines and not self._is_preformatted(lines):
                yield from self._items(lines)

    def context(self) -> list[str]:
        """The few lines that must be parsed again in front of any lines that follow these."""
        # The last block of the text is enough, or of a list its last item, which is one level down.
        starts = [
            token
            for token in self._tokens
            if token.map and token.level == (token.type == "list_item_open")
        ]
        if not starts and self._body == len(self._lines):
            return self._shortened(self._lines, 8)
        first = starts[-1].map[0] if starts and starts[-1].map else len(self._lines)
        nested = starts and starts[-1].type in ("list_item_open", "blockquote_open")
        # The rule in front keeps a line of hyphens from being taken for front matter.
        return ["***", *self._shortened(self._lines[first:], 500 if nested else 8)]

    @staticmethod
    def _shortened(lines: list[str], last: int) -> list[str]:
        return lines[:2] + lines[2:][-last:]

    def _located(self, number: int, piece: str) -> Line:
        """The parser gives no columns, but a paragraph's line always runs to the line's end."""
        end = len(self._lines[number].rstrip())
        return Line(number, end - len(piece.strip()), end)

    def _text(self, line: Line) -> str:
        return self._lines[line.number][line.start : line.end]

    def _precedes_a_signature(self, heading: Token) -> bool:
        """In an e-mail, two hyphens under a sentence or a sign-off are no heading's underline."""
        assert heading.map
        if heading.markup != "-":
            return False
        *above, underline = self._lines[heading.map[0] : heading.map[1]]
        is_text = len(above) > 1 or above[0].rstrip().endswith((".", "!", ","))
        return is_text and underline.strip("> \t") == "--"

    def _is_preformatted(self, lines: list[Line]) -> bool:
        if self._lines[lines[0].number].lstrip().startswith(">>> "):  # a Python session
            return True
        if self._separate or len(lines) == 1:
            return False
        texts = list(map(self._text, lines))
        in_raw_html = any(
            f"<{tag}" not in text for text in texts for tag in set(_RAW_HTML_END.findall(text))
        )
        return in_raw_html or all(map(_ALIGNED.search, texts))

    def _items(self, lines: list[Line]) -> Iterator[list[Line]]:
        """A paragraph in pieces: a new one starts at each marker, and after each line of syntax."""
        piece, numbered, kept, before = 0, False, [], ""
        for line in lines:
            text = self._text(line)
            marker = _MARKER.match(text)
            # A wrapped line may happen to start with the number that ends a sentence.
            if marker and marker["number"] and len(before) > 50 and before[-1].isalnum():
                marker = marker if numbered else None
            numbered = numbered or bool(marker and marker["number"])
            start = line.start + (marker.end() if marker else 0)
            hard_break = line is not lines[-1] and _HARD_BREAK.search(text)
            end = line.start + len(text[: hard_break.start()].rstrip()) if hard_break else line.end
            is_prose = start < end and not _NOT_PROSE.match(text)
            piece += bool(marker or not is_prose)
            kept += [(piece, Line(line.number, start, end))] * is_prose
            before = text
        for _, own in groupby(kept, key=lambda entry: entry[0]):
            yield [line for _, line in own]


def can_start_a_line(word: str) -> bool:
    """Whether a paragraph may be wrapped before this word without its becoming syntax."""
    return not _BLOCK_START.match(word)


def is_one_paragraph(lines: Sequence[str]) -> bool:
    tokens = _PARSER.parse("\n".join(lines), {"separate": len(lines) == 1})
    return [(t.type, t.map) for t in tokens[:1]] == [("paragraph_open", [0, len(lines)])]


def _after_front_matter(lines: list[str], unfinished: bool) -> int:
    """The number of the first line after YAML or TOML front matter, or 0 if there is none."""
    filled = ((number, line.rstrip()) for number, line in enumerate(lines) if line.strip())
    first, fence = next(filled, (0, ""))
    if fence not in ("---", "+++"):
        return 0
    second, text = next(filled, (first + 1, ""))
    has_key = bool(_KEY.match(text.lstrip())) and (second == first + 1 or text[0] not in "#[")
    if not has_key and (unfinished or second > first + 1):  # a rule at the top of the text
        return len(lines) if unfinished and not text else 0
    closing = (at for at in range(second, len(lines)) if lines[at].rstrip() in (fence, "..."))
    return next(closing, len(lines) - 1 if unfinished else -1) + 1


def _line_text(state: StateBlock, line: int) -> str:
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]


def _math(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A rule for displayed formulas. One that is never closed ends at the next blank line."""
    text = _line_text(state, start)
    if state.is_code_block(start) or not _MATH.match(text):
        return False
    if not silent:
        closer, blank, last = _MATH_END[text[:2]], None, start
        while closer not in (text[2:] if last == start else _line_text(state, last)):
            last += 1
            if last < end and state.isEmpty(last):
                blank = blank or last
            elif last >= min(end, start + MATH_LINES) or state.sCount[last] < state.blkIndent:
                last = (blank or last) - 1
                break
        state.line = last + 1
        state.push("math_block", "math", 0).map = [start, state.line]
    return True


def _html(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    text = _line_text(state, start)
    if state.env["separate"] and not _RAW_HTML.match(text):
        return False
    found = rules_block.html_block(state, start, end, silent)
    if found and not silent and not text.startswith("<!--"):
        _read_to_closing_tag(state, start, end)
    return found


def _read_to_closing_tag(state: StateBlock, start: int, end: int) -> None:
    """CommonMark ends a <div> at a blank line, even in the middle of a <pre> that it holds."""
    tag = None
    for line in range(start, min(end, state.line + RAW_HTML_LINES)):
        if line >= state.line and not tag:
            return
        for found in _RAW_HTML_TAG.finditer(_line_text(state, line)):
            if not found["closes"]:
                tag = tag or found["name"].lower()
            elif found["name"].lower() == tag:
                tag = None
        if line >= state.line and not tag:
            state.line = line + 1
            state.tokens[-1].map = [start, state.line]
            return


def _code(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Indented code, unless it is the first line of a paragraph of plain text."""
    if state.is_code_block(start) and _PLAIN_SENTENCE.match(_line_text(state, start)):
        goes_on = start + 1 < end and not state.is_code_block(start + 1)
        alone = state.env["separate"] and state.lineMax == 1
        if alone or (goes_on and _line_text(state, start + 1)[:1].isalpha()):
            return False
    return rules_block.code(state, start, end, silent)


_INTERRUPTS = ["paragraph", "reference", "blockquote"]  # the blocks that a rule's block may end
# Beyond `maxNesting` the parser skips the rest of the text; the usual 20 is only ten lists deep.
_PARSER = MarkdownIt("commonmark", {"maxNesting": 100}).enable("table").disable("inline")
_PARSER.block.ruler.at("code", _code)
_PARSER.block.ruler.at("html_block", _html, {"alt": _INTERRUPTS})
_PARSER.block.ruler.after("fence", "math", _math, {"alt": _INTERRUPTS})
