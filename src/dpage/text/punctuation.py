"""Marks that a user and a corpus may write differently: each change, and its way back."""

import regex

NARROW, WIDE = ".?!", "。？！"  # final marks, and their full-width forms in Chinese and Japanese
CLOSERS = "\"')”’"

_END = regex.compile(rf"(?r)[{NARROW}{WIDE}]+(?=[{CLOSERS}]*$)")
_OPENS = regex.compile(r"""(?<=^|[\s(])([("]|\$(?=\d))(?=\S)""")
_CLOSES = regex.compile(r"""(?<=\S)([)"]|(?<=\d)%)(?=[\s,;:?!.)"]|$)""")
_OPENED = regex.compile(r"(?<!\S)(\(|-lrb-|``|\$(?= \d)) ")
_CLOSED = regex.compile(r" (\)|-rrb-|''|(?<=\d )%)(?!\w)")
_QUOTED = regex.compile(r'(?<!\S)" ([^"]+) "(?!\w)')
# As the Penn Treebank spells them, and so the tokenisers that follow it.
_TREEBANK_OPENS, _TREEBANK_CLOSES = {"(": "-lrb-", '"': "``"}, {")": "-rrb-", '"': "''"}
_USUAL = {"-lrb-": "(", "-rrb-": ")", "``": '"', "''": '"'}


def ending_like(marks: str, text: str) -> str:
    """`text` with its final marks made narrow or wide, if `marks` are all narrow or all wide."""
    for own, other in (NARROW, WIDE), (WIDE, NARROW):
        if marks and not marks.strip(own) and (end := _END.search(text)):
            return ending_with(end[0].translate(str.maketrans(other, own)), text)
    return text


def ending_with(marks: str, text: str) -> str:
    """`text` with `marks` in place of its own final marks, if it has any."""
    return str(_END.sub(marks, text, count=1))


def straight(text: str) -> str:
    return text.translate(str.maketrans("‘’“”", "''\"\""))


def curled_like(source: str, text: str) -> str:
    for plain, opening, closing in ("'‘’", '"“”'):
        if closing in source and plain not in source:
            text = regex.sub(rf"(?<=^|[\s(]){plain}(?=\S)", opening, text).replace(plain, closing)
    return text


def is_treebank(text: str) -> bool:
    return any(word in ("-lrb-", "``") for word in text.split())


def brackets_apart(text: str, treebank: bool) -> str:
    """Brackets, quotes, `$` and `%` as words of their own."""
    opens, closes = (_TREEBANK_OPENS, _TREEBANK_CLOSES) if treebank else ({}, {})
    text = _CLOSES.sub(lambda mark: f" {closes.get(mark[0], mark[0])}", text)
    return str(_OPENS.sub(lambda mark: f"{opens.get(mark[0], mark[0])} ", text))


def brackets_like(source: str, text: str) -> str:
    """Undoes `brackets_apart`, unless the source has them apart too."""
    if any(pattern.search(source) for pattern in (_OPENED, _CLOSED, _QUOTED)):
        return text
    text = _QUOTED.sub(r'"\1"', text)
    for pattern in _CLOSED, _OPENED:
        count = 1
        while count:  # one may stand inside another
            text, count = pattern.subn(lambda mark: _USUAL.get(mark[1], mark[1]), text)
    for spelt, usual in _USUAL.items():  # those that a poor output leaves at an end
        text = text if spelt in source else text.replace(spelt, usual)
    return text


def broken(text: str) -> bool:
    """Whether a bracket or a double quote lacks its partner, or a bracket is half spelt out."""
    plain = straight(text)
    unpaired = plain.count("(") != plain.count(")") or plain.count('"') % 2 == 1
    return unpaired or "lrb" in text or "rrb" in text
