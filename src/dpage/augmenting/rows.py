"""From a row of a table to the row of its rewrite, in which offsets follow their words.

Entities are written into the text as annotations, `to [Leeds](span1)`, which a paraphraser keeps.
Their new offsets are read from where the annotations stand in the rewrite.
"""

import ast
import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import reduce
from operator import getitem
from typing import Any

from dpage.augmenting.offsets import MAX_DEPTH, Entity, Path, find_entities
from dpage.augmenting.tokens import check_no_tags, recomputed, token_range, tokenise


class LabelledRow:
    """A row whose text is in `column`. `where` names it in messages."""

    def __init__(self, row: Mapping[Any, Any], column: Any, where: str) -> None:
        self._row, self._column = row, column
        self._text = text if isinstance(text := row.get(column), str) else ""
        self._others = {key: _parsed(value) for key, value in row.items() if key != column}
        self._entities: list[Entity] = []
        if self._text.strip():
            check_no_tags(self._others, where)
            self._entities += find_entities(self._text, self._others, where)

    def annotated(self) -> str:
        """The text as the paraphraser is to see it."""
        text, at = "", 0
        for annotation, start, end, _ in self._annotations():
            text, at = text + self._text[at:start] + annotation, end
        return text + self._text[at:]

    def changes(self, rewrite: str) -> dict[Any, Any] | None:
        """The values that a rewrite of `annotated()` changes, or None if it lost an entity."""
        text, at = "", 0
        moved: dict[Entity, tuple[int, int]] = {}
        found = sorted((rewrite.find(one[0]), *one) for one in self._annotations())
        for position, annotation, start, end, entities in found:
            if position < 0:
                return None
            text += rewrite[at:position]
            shift = len(text) - start
            moved |= {one: (one.start + shift, one.end + shift) for one in entities}
            text, at = text + self._text[start:end], position + len(annotation)
        text += rewrite[at:]
        new, tokens = self._others, tokenise(text, moved.values())
        for entity, (start, end) in moved.items():
            if text[start:end] != self._text[entity.start : entity.end]:
                return None  # its offsets took in a space, which is no longer there
            new = _replaced(_replaced(new, entity.start_path, start), entity.end_path, end)
            parent = reduce(getitem, path := entity.start_path[:-1], new)
            if isinstance(parent, dict) and "token_start" in parent:
                new = _replaced(new, path, parent | token_range(tokens, start, end))
        new = new | recomputed(self._others, text, tokens)
        changed = (key for key in new if new[key] is not self._others[key])
        return {key: _stored(new[key], self._row[key]) for key in changed} | {self._column: text}

    def _annotations(self) -> Iterator[tuple[str, int, int, list[Entity]]]:
        """Each annotation, the start and end of what it replaces, and the entities in that."""
        groups: list[list[Entity]] = []
        reach = 0
        for entity in sorted(self._entities, key=lambda entity: entity.start):
            if entity.start >= reach:  # else it overlaps those before it, and joins them
                groups.append([])
            groups[-1].append(entity)
            reach = max(reach, entity.end)
        for number, group in enumerate(groups, 1):
            words = self._text[group[0].start : max(entity.end for entity in group)]
            start = group[0].start + len(words) - len(words.lstrip())
            shown = " ".join(words.replace("[", "(").replace("]", ")").split())
            yield f"[{shown}](span{number})", start, start + len(words.strip()), group


def _replaced(value: Any, path: Path, new: object) -> Any:
    """A copy of `value` with `new` at `path`, in the type of what was there."""
    if not path:
        return type(value)(new)
    copy: Any = dict(value) if isinstance(value, dict) else list(value)
    copy[path[0]] = _replaced(value[path[0]], path[1:], new)
    return tuple(copy) if isinstance(value, tuple) else copy


def _parsed(value: Any) -> Any:
    """In a CSV file a list is text: JSON, or Python's notation if pandas wrote them."""
    if not isinstance(value, str):
        return _without_numpy(value)
    if value.lstrip().startswith(("[", "{")):
        for parse in json.loads, ast.literal_eval:
            with suppress(ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
                return parse(value.strip())
    return value


def _without_numpy(value: Any, depth: int = MAX_DEPTH) -> Any:
    """A DataFrame that was read from Parquet holds arrays in place of lists."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if depth and isinstance(value, dict):
        return {key: _without_numpy(one, depth - 1) for key, one in value.items()}
    if depth and isinstance(value, list):
        return [_without_numpy(one, depth - 1) for one in value]
    return value


def _stored(value: object, like: object) -> object:
    """The reverse of `_parsed`."""
    if not isinstance(like, str) or isinstance(value, str):
        return value
    try:
        json.loads(like)
    except ValueError:
        return repr(value)
    return json.dumps(value, ensure_ascii=like.isascii())
