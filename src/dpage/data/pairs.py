"""A user's pairs, from TSV, CSV, JSON Lines or two parallel files."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from pathlib import Path

from dpage.config.corpus import PairFile
from dpage.data.lines import read_lines
from dpage.data.tabular import column_key, read_table
from dpage.errors import DpageError

Pair = tuple[str, str]

_NOT_TEXT = re.compile("[\0\ud800-\udfff]")  # which JSON's escapes can spell


def read_pairs(file: PairFile, dropped: Counter[str]) -> Iterator[Pair]:
    """Yield the file's pairs in order, and count each row left out under its reason."""
    extension = Path(file.path.lower().removesuffix(".gz")).suffix
    if file.target_path is not None:
        raw = read_parallel(Path(file.path), Path(file.target_path), file.encoding)
    elif extension in (".jsonl", ".ndjson", ".json"):
        raw = _read_json_lines(file)
    else:
        raw = read_table(file, extension == ".csv", dropped)
    before = dropped.copy()
    pairs = cleaned(raw, dropped)
    first = next(pairs, None)
    if first is None:
        hint = "" if file.target_path else "; each row needs a source and a target"
        if extension not in (".csv", ".jsonl", ".ndjson", ".json") and hint:
            hint += ", with a tab between them"
        raise DpageError(no_pairs(file.path, dropped - before) + hint)
    yield first
    yield from pairs


def no_pairs(name: str, dropped: Counter[str]) -> str:
    reasons = ", ".join(f"{reason}: {count:,}" for reason, count in dropped.items())
    return f"{name}: no pairs ({reasons or 'it has no rows'})"


def cleaned(pairs: Iterable[Pair], dropped: Counter[str]) -> Iterator[Pair]:
    """Make each text fit a cell of a TSV file, and leave out the pairs that lack a side."""
    for source, target in pairs:
        source, target = _one_line(source), _one_line(target)
        if source and target:
            yield source, target
        else:
            dropped["no target" if source else "no source" if target else "empty row"] += 1


def _one_line(text: str) -> str:
    if "\t" in text or "\n" in text or "\r" in text:
        text = re.sub(r"\r\n|[\t\r\n]", " ", text)
    return text.strip()


def read_parallel(sources: Path, targets: Path, encoding: str = "utf-8") -> Iterator[Pair]:
    """Pair two files line by line, blank lines too, so that neither side can slip."""
    lines = zip_longest(read_lines(sources, encoding), read_lines(targets, encoding))
    for paired, (source, target) in enumerate(lines):
        if source is None or target is None:
            longer = paired + 1 + sum(1 for _ in lines)
            counts = (paired, longer) if source is None else (longer, paired)
            raise DpageError(
                f"{sources} has {counts[0]} lines but {targets} has {counts[1]}; "
                "parallel files need the same number"
            )
        yield source, target


def _read_json_lines(file: PairFile) -> Iterator[Pair]:
    # Numbers keep their spelling: 1.50 must not become 1.5.
    decoder = json.JSONDecoder(parse_int=str, parse_float=str, strict=False)
    for number, line in enumerate(read_lines(Path(file.path), file.encoding), 1):
        if not line.strip():
            yield "", ""
            continue
        where = f"{file.path}, line {number}"
        try:
            record = decoder.decode(line)
        except (json.JSONDecodeError, RecursionError) as error:
            cause = getattr(error, "msg", "nested too deeply")
            raise DpageError(f"{where}: not one JSON object on one line ({cause})") from None
        if not isinstance(record, dict):
            raise DpageError(f"{where}: not a JSON object; JSON Lines has one on each line")
        yield _field(record, file.source_column, where), _field(record, file.target_column, where)


def _field(record: dict[str, object], name: str, where: str) -> str:
    keys = [name] if name in record else [k for k in record if column_key(k) == column_key(name)]
    if not keys:
        raise DpageError(f"{where}: no key {name!r} among {list(record)[:10]}")
    value = record[keys[0]]
    if value is None:
        return ""
    if not isinstance(value, str) or _NOT_TEXT.search(value):
        raise DpageError(f"{where}: {name!r} must be a text, not {value!r:.40}")
    return value
