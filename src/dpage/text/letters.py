"""The parts of a letter or an e-mail that are not to be reworded, in English."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import regex

from dpage.text.markdown import Line

_NAME = r"\p{Lu}[\w'’.-]*+(?:,? (?:(?:and|&|de|van|von|der|da|di|al) )?\p{Lu}[\w'’.-]*+){0,4}+"
_EVERYONE = r"there|all|team|everyone|everybody|folks|guys"
_GREETING = regex.compile(
    r"(?i:dear|hi|hello|hey|greetings|good (?:morning|afternoon|evening)|to whom it may)"
    rf"(?:(?: [\w'’.-]++){{0,5}}[,:]|(?:,? (?:{_NAME}|{_EVERYONE}))?[,:!.]?)"
)
_SIGN_OFF = regex.compile(
    r"(?i)(?:(?:many|kind|kindest|warm|best|with|all|the|yours|thanks|and) ){0,4}"
    r"(?:thanks|thank you|regards|wishes|best|sincerely|cheers|faithfully|truly|yours|take care)"
    r"(?:(?: \w++){0,4},|(?: again| a lot| in advance)?[!.]?)"
)
_FEW_WORDS_AND_A_COMMA = regex.compile(r"(?:\S++ ){0,2}\S+,")
_HEADER = regex.compile(
    r"(?:From|To|Cc|Bcc|Subject|Date|Sent|Reply-To): |On .{,150} wrote:$"
    r"|Sent from my \w++(?: \p{Lu}\w*+)?$"
)
_ONLY_A_NAME = regex.compile(rf"[-–—~]{{0,2}} ?{_NAME},?")
_SENTENCE = regex.compile(r"(?:\S++ ++){8}|(?:\S++ ++){2,}+\p{Ll}++[.?!:]$|P\.?S")


def without_formalities(
    lines: Sequence[str], paragraphs: list[list[Line]], separate: bool
) -> Iterator[list[Line]]:
    """The paragraphs, less their headers, greetings, sign-offs and signatures.

    If the lines are `separate` texts, "Hello" or "Thanks" may be one that is meant to be reworded,
    so only a greeting or sign-off that ends with a comma counts.
    """
    signing = False  # whether all since the last sign-off could be a signature
    for paragraph in paragraphs:
        texts = [lines[number][start:end] for number, start, end in paragraph]
        keep: list[bool] = []
        for at, (text, after) in enumerate(zip(texts, [*texts[1:], ""], strict=True)):
            opens = not at or not keep[-1] or texts[at - 1][-1] in ".?!"
            named = bool(_ONLY_A_NAME.fullmatch(text))
            if signing and (named or (at and not separate and not _SENTENCE.match(text))):
                keep.append(False)
                continue
            formal = text.endswith(",") or not separate
            signing = formal and _signs_off(text, after, opens)
            greets = _GREETING.fullmatch(text) or (named and text.endswith(",") and not at)
            heads = _HEADER.match(text) and not separate
            keep.append(not (signing or (opens and ((formal and greets) or heads))))
        for kept, run in groupby(zip(paragraph, keep, strict=True), key=lambda entry: entry[1]):
            if kept:
                yield [line for line, _ in run]


def is_only_a_name(text: str) -> bool:
    """Or a title: a few capitalised words that end with no full stop."""
    return bool(_ONLY_A_NAME.fullmatch(text)) and not text.endswith(".")


def _signs_off(text: str, after: str, opens: bool) -> bool:
    if text[0].islower() and not opens:
        return False
    if _SIGN_OFF.fullmatch(text):
        return not _SENTENCE.match(after) and (" " not in after or not after[0].islower())
    return opens and bool(_FEW_WORDS_AND_A_COMMA.fullmatch(text)) and is_only_a_name(after)
