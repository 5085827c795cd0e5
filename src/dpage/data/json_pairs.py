"""Pairs in JSON: one object a line, or one array of objects."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from dpage.config.corpus import PairFile
from dpage.data.columns import Record, advice, candidates, choose, column_key
from dpage.data.lines import MAX_LINE, read_lines
from dpage.errors import DpageError

_NOT_TEXT = re.compile("[\0\ud800-\udfff]")  # which JSON's escapes can spell
# Numbers keep their spelling: 1.50 must not become 1.5.
DECODER = json.JSONDecoder(parse_int=str, parse_float=str, strict=False)
_BLANK = object()  # stands for a line with nothing on it

Items = Iterable[tuple[int, object]]


def read_json(file: PairFile, may_be_array: bool) -> tuple[Iterator[Record], str]:
    """The file's records, and what their numbers count: `line` or `item`."""
    # An array is often written on a single line, however long.
    lines = read_lines(Path(file.path), file.encoding, any_length=may_be_array)
    head = []
    for line in lines:
        head.append(line)
        if line.strip():
            break
    if may_be_array and head and _starts_document(head[-1].strip()):
        items = _array("\n".join(chain(head, lines)), file)
        return _records(enumerate(items, 1), file, "item"), "item"
    return _records(_lines(chain(head, lines), file), file, "line"), "line"


def _starts_document(line: str) -> bool:
    return line.startswith("[") or (line.startswith("{") and not line.endswith("}"))


def _array(text: str, file: PairFile) -> list[object]:
    try:
        value = DECODER.decode(text)
    except json.JSONDecodeError as error:
        where = f"{file.path}, line {error.lineno}, character {error.colno}"
        raise DpageError(f"{where}: not one JSON array of objects ({error.msg})") from None
    except RecursionError:
        raise DpageError(f"{file.path}: its JSON is nested too deeply") from None
    return value if isinstance(value, list) else [value]


def _lines(lines: Iterable[str], file: PairFile) -> Items:
    for number, line in enumerate(lines, 1):
        try:
            yield number, DECODER.decode(line) if line.strip() else _BLANK
        except (json.JSONDecodeError, RecursionError) as error:
            cause = getattr(error, "msg", "nested too deeply")
            raise DpageError(
                f"{file.path}, line {number}: not one JSON object on one line ({cause})"
                + _rename(file)
            ) from None


def _rename(file: PairFile) -> str:
    is_json = file.path.lower().removesuffix(".gz").endswith(".json")
    return "" if is_json else "; a file that is one array needs the extension .json"


def _records(items: Items, file: PairFile, unit: str) -> Iterator[Record]:
    keys = None
    for number, item in items:
        where = f"{file.path}, {unit} {number}"
        if item is _BLANK:
            yield Record(number, "", "")
            continue
        if not isinstance(item, dict):
            raise DpageError(
                f"{where}: not a JSON object with a source and a target{_rename(file)}"
            )
        keys = keys or _keys(list(item), file, where)
        source_key, target_key = (_key(item, name, where) for name in keys)
        source = checked_text(item.pop(source_key), source_key, where)
        targets = item.pop(target_key)
        others = {
            key: "" if value is None else str(value)
            for key, value in item.items()
            if not isinstance(value, list | dict)
        }
        for target in (targets or [None]) if isinstance(targets, list) else [targets]:
            yield Record(number, source, checked_text(target, target_key, where), others)


def _keys(names: list[str], file: PairFile, where: str) -> tuple[str, str]:
    sources, targets = candidates(names, file)
    if not (sources and targets):
        missing = file.target_column if sources else file.source_column
        raise DpageError(f"{where}: no key {missing!r} among {names[:10]}; {advice(names)}")
    if {file.source_column, file.target_column} <= set(names):  # keys may differ in case alone
        names = [file.source_column, file.target_column]
    return choose(names, file, where)


def _key(item: dict[str, object], name: str, where: str) -> str:
    keys = [name] if name in item else [k for k in item if column_key(k) == column_key(name)]
    if not keys:
        raise DpageError(f"{where}: no key {name!r} among {list(item)[:10]}")
    return keys[0]


def checked_text(value: object, key: str, where: str) -> str:
    if value is None:
        return ""
    if not isinstance(value, str) or _NOT_TEXT.search(value):
        raise DpageError(f"{where}: {key!r} must be a text, not {value!r:.40}")
    if len(value) > MAX_LINE:
        raise DpageError(f"{where}: {key!r} is longer than the limit of {MAX_LINE:,} characters")
    return value
