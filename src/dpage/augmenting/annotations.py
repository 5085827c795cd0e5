"""Entities that are annotated inside a text, as Rasa does it: `to [Leeds](town)`."""

import re

# The words, and then `(town)`, `{"entity": "town"}`, or a list of such objects.
ANNOTATION = re.compile(r"\[([^\[\]]+)\](?:\([^()]*\)|\{[^{}]*\}|\[\s*\{[^\[\]]*\])")


def annotations(text: str) -> list[str]:
    """Sorted, since a rewrite may put them in another order."""
    return sorted(found[0] for found in ANNOTATION.finditer(text))


def unannotated(text: str) -> str:
    return ANNOTATION.sub(r"\1", text)
