"""Pairs in JSON: which keys hold the source and the target."""

from collections.abc import Iterator
from pathlib import Path

from dpage.config.corpus import PairFile
from dpage.data.columns import (
    Record,
    candidate_columns,
    choose_columns,
    column_key,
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
        source_key, target_key = (_key(item, name, where) for name in keys)
        source = checked_text(item.pop(source_key), source_key, where)
        targets = item.pop(target_key)
        others = {
            key: "" if value is None else str(value)
            for key, value in item.items()
            if not isinstance(value, list | dict)
        }
        for target in (targets or [None]) if isinstance(targets, list) else [targets]:
            yield Record(number, source, checked_text(target, target_key, where), others, unit)


def _keys(names: list[str], file: PairFile, where: str) -> tuple[str, str]:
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
