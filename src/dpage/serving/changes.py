"""Which words of a rewrite are not where its source has them."""

from difflib import SequenceMatcher

import regex

from dpage.text.words import UNSPACED

# A word, or else one character as a reader sees it. Scripts without spaces go by characters.
_TOKEN = regex.compile(rf"(?=[{UNSPACED}])\X|\w+(?:['’]\w+)*|(?=\S)\X")


def changes(source: str, rewrite: str) -> list[tuple[str, bool]]:
    """Pieces that add up to the rewrite, each with whether it is new or has moved.

    A change of case is not counted, since any word may come to open a sentence.
    """
    tokens = list(_TOKEN.finditer(rewrite))
    before = [token.casefold() for token in _TOKEN.findall(source)]
    after = [token[0].casefold() for token in tokens]
    pieces, done = [], 0
    for kind, _, _, first, stop in SequenceMatcher(None, before, after).get_opcodes():
        if kind in ("replace", "insert"):
            start, end = tokens[first].start(), tokens[stop - 1].end()
            pieces += [(rewrite[done:start], False), (rewrite[start:end], True)]
            done = end
    return [piece for piece in [*pieces, (rewrite[done:], False)] if piece[0]]
