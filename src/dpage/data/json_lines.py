"""The one reader of JSON objects: one a line, or one array of them."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from dpage.data.lines import BOM, MAX_LINE, read_lines
from dpage.errors import DpageError

_NOT_TEXT = re.compile("[\0\ud800-\udfff]")  # NUL and lone surrogates, which JSON can escape


class JsonRow(NamedTuple):
    number: int  # counted from 1
    unit: str  # "line", or "item" in an array
    value: dict[str, Any] | None  # None for a blank line
    raw: str  # its line as in the file, with the line end; empty in an array
    where: str  # its file and number, for messages


def read_objects(
    path: Path, encoding: str | None = None, *, array: bool = False, numbers_as_text: bool = False
) -> Iterator[JsonRow]:
    """`array` allows the file to be one array. `numbers_as_text` reads 1.50 as "1.50"."""
    as_text = str if numbers_as_text else None
    decoder = json.JSONDecoder(parse_int=as_text, parse_float=as_text, strict=False)
    lines = read_lines(path, encoding, any_length=True, raw=True)
    for number, line in enumerate(lines, 1):
        where, text = f"{path}, line {number}", line.removeprefix(BOM).strip()
        if not text:
            yield JsonRow(number, "line", None, line, where)
        elif array and (text[0] == "[" or (text[0] == "{" and text[-1] != "}")):
            whole = "".join(chain("\n" * (number - 1), [line.removeprefix(BOM)], lines))
            yield from _items(decoder, whole, path)
        else:
            array = False
            yield JsonRow(number, "line", _object(decoder, text, where), line, where)


def _object(decoder: json.JSONDecoder, text: str, where: str) -> dict[str, Any]:
    try:
        value = decoder.decode(text)
        if isinstance(value, dict):
            return value
        cause = f"it is {text[:40]!r}"
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", "too deeply nested, or too long a number")
    if text[0] == "[":
        cause = "an array, which only a file of pairs named .json may be"
    raise DpageError(f"{where}: not one JSON object on one line ({cause})")


def _items(decoder: json.JSONDecoder, text: str, path: Path) -> Iterator[JsonRow]:
    try:
        items = decoder.decode(text)
    except json.JSONDecodeError as error:
        where = f"{path}, line {error.lineno}, character {error.colno}"
        raise DpageError(f"{where}: not one JSON array of objects ({error.msg})") from None
    except RecursionError:
        raise DpageError(f"{path}: its JSON is nested too deeply") from None
    for number, item in enumerate(items if isinstance(items, list) else [items], 1):
        if not isinstance(item, dict):
            raise DpageError(f"{path}, item {number}: not a JSON object")
        yield JsonRow(number, "item", item, "", f"{path}, item {number}")


def checked_text(value: object, key: str, where: str) -> str:
    """A value that must be a text. `null` is an empty one."""
    if value is None:
        return ""
    if not isinstance(value, str) or _NOT_TEXT.search(value):
        raise DpageError(f"{where}: {key!r} must be a text, not {value!r:.40}")
    if len(value) > MAX_LINE:
        raise DpageError(f"{where}: {key!r} is longer than the limit of {MAX_LINE:,} characters")
    return value
