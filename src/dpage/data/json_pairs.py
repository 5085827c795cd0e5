"""Pairs in JSON: which keys hold the source and the target."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from dpage.config.corpus import PairFile
from dpage.data.columns import (
    Record,
    candidate_columns,
    choose_columns,
    column_key,
    given_targets,
    is_numbered,
    no_columns_remedy,
)
from dpage.data.json_lines import checked_text, read_objects
from dpage.errors import DpageError


def read_json(file: PairFile, may_be_array: bool) -> Iterator[Record]:
    keys = None
    rows = read_objects(Path(file.path), file.encoding, array=may_be_array, numbers_as_text=True)
    for number, unit, item, _, where in rows:
        if item is None:
            yield Record(number, "", "")
            continue
        keys = keys or _keys(list(item), file, where)
        source_key, target_keys = _key(item, keys[0], where), keys[1]
        if is_numbered(target_keys[0]) and file.target_column == "target":
            # An object may have more or fewer references than the first one.
            target_keys = list(filter(is_numbered, item)) or target_keys
        source = checked_text(item.pop(source_key), source_key, where)
        found = [_texts(item, _key(item, name, where), where) for name in target_keys]
        targets = found[0] if len(found) == 1 else given_targets([*chain(*found)])
        others = {
            key: "" if value is None else str(value)
            for key, value in item.items()
            if not isinstance(value, list | dict)
        }
        for target in targets:
            yield Record(number, source, target, others, unit)


def _texts(item: dict[str, object], key: str, where: str) -> list[str]:
    """Remove a key that holds a text or a list of texts."""
    value = item.pop(key)
    values = (value or [None]) if isinstance(value, list) else [value]
    return [checked_text(one, key, where) for one in values]


def _keys(names: list[str], file: PairFile, where: str) -> tuple[str, list[str]]:
    sources, targets = candidate_columns(names, file)
    if not (sources and targets):
        missing = file.target_column if sources else file.source_column
        raise DpageError(
            f"{where}: no key {missing!r} among {names[:10]}; {no_columns_remedy(names)}"
        )
    if {file.source_column, file.target_column} <= set(names):  # keys may differ in case alone
        names = [file.source_column, file.target_column]
    return choose_columns(names, file, where)


def _key(item: dict[str, object], name: str, where: str) -> str:
    keys = [name] if name in item else [k for k in item if column_key(k) == column_key(name)]
    if not keys:
        raise DpageError(f"{where}: no key {name!r} among {list(item)[:10]}")
    return keys[0]
