"""Finding the entities that a row gives as character offsets into its text."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from dpage.errors import DpageError

# Under one of these keys, offsets are taken for an entity. Elsewhere they could be seconds of
# audio, so they count only if the words that they point to stand beside them.
_ENTITY_KEY = re.compile("entit(y|ies)|ents|ner|(span|slot|mention|label|annotation)s?", re.I)
_OFFSET_KEYS = {"start": "end", "start_offset": "end_offset", "start_char": "end_char"}
MAX_DEPTH = 8  # of lists and objects inside each other

Path = tuple[Any, ...]  # the keys and indices that lead to a value in a row


class Entity(NamedTuple):
    start: int
    end: int
    start_path: Path
    end_path: Path


def find_entities(text: str, others: dict[Any, Any], where: str) -> Iterator[Entity]:
    """`others` is the rest of the text's row, which `where` names in messages."""
    for entity, beside in _offsets(others, ()):
        start, end, path, _ = entity
        fits = _fits(text, start, end, beside)
        if fits and text[start:end] in (one for one in beside.values() if isinstance(one, str)):
            yield entity
        elif "text" in others or not any(_ENTITY_KEY.fullmatch(str(key)) for key in path):
            continue  # in the usual layouts, offsets point into the value named `text`
        elif fits:
            yield entity
        elif not any(_fits(other, start, end, beside) for other in others.values()):
            raise DpageError(
                f"{where}: the offsets {start} to {end} in {path[0]!r} give "
                f"{text[start:end]!r:.40}, of a text with {len(text)} characters; they must count "
                "characters from 0, and end just after the entity"
            )


def _fits(text: object, start: int, end: int, beside: dict[Any, Any]) -> bool:
    if not (isinstance(text, str) and 0 <= start < end <= len(text)):
        return False
    words, stated = text[start:end].strip().casefold(), beside.get("text")
    return bool(words) and (not isinstance(stated, str) or stated.strip().casefold() == words)


def _offsets(value: Any, path: Path) -> Iterator[tuple[Entity, dict[Any, Any]]]:
    """Every pair of offsets at any depth, each with the values that stand beside it."""
    if len(path) > MAX_DEPTH or path == ("tokens",):
        return
    if isinstance(value, dict):
        for first, last in _OFFSET_KEYS.items():
            starts, ends = value.get(first, ""), value.get(last, "")
            if _is_offset(starts) and _is_offset(ends):
                yield Entity(int(starts), int(ends), (*path, first), (*path, last)), value
            elif isinstance(starts, list) and isinstance(ends, list):  # a Dataset's layout
                lists = {key: one for key, one in value.items() if isinstance(one, list)}
                for at, (start, end) in enumerate(zip(starts, ends, strict=False)):
                    if _is_offset(start) and _is_offset(end):
                        beside = {key: one[at] for key, one in lists.items() if at < len(one)}
                        paths = (*path, first, at), (*path, last, at)
                        yield Entity(int(start), int(end), *paths), beside
    elif len(value) > 1 and all(_is_offset(one) and not isinstance(one, str) for one in value[:2]):
        # spaCy's [3, 8, "GPE"], or [3, 8], unless those are the numbers of two labels.
        is_pair = len(value) == 2 and isinstance(path[-1], int) and "label" not in str(path).lower()
        if is_pair or (len(value) > 2 and isinstance(value[2], str)):
            yield Entity(int(value[0]), int(value[1]), (*path, 0), (*path, 1)), {}
        return
    for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
        if isinstance(inner, dict | list | tuple):
            yield from _offsets(inner, (*path, key))


def _is_offset(value: object) -> bool:
    """Exports also write 8 as 8.0 or "8"."""
    if isinstance(value, str):
        return value.isdecimal() and len(value) < 10
    return type(value) is int or (isinstance(value, float) and value.is_integer())
