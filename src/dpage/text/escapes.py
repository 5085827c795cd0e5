r"""Quotation marks as the strings of programs escape them, such as `You\'ve` on Android."""

from typing import NamedTuple, Self

import regex

_ESCAPED = {"'": regex.compile(r"\\'|(?<=\p{L})''(?=\p{L})"), '"': regex.compile(r'\\"')}


class Escapes(NamedTuple):
    """A model reads a text without its escapes, and all that it writes is given them."""

    spellings: dict[str, str]  # such as {"'": "\\'"}

    @classmethod
    def of(cls, text: str) -> Self:
        """A mark counts only if the text escapes it every time, so nothing is lost by `removed`."""
        found = {mark: one[0] for mark, form in _ESCAPED.items() if (one := form.search(text))}
        return cls({mark: own for mark, own in found.items() if mark not in text.replace(own, "")})

    def removed(self, text: str) -> str:
        for mark, escaped in self.spellings.items():
            text = text.replace(escaped, mark)
        return text

    def added(self, text: str) -> str:
        for mark, escaped in self.spellings.items():
            text = text.replace(mark, escaped)
        return text
