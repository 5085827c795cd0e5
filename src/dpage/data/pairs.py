"""A user's pairs, from TSV, CSV, JSON or parallel files."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice, zip_longest
from pathlib import Path

from dpage.config.corpus import PairFile
from dpage.data.columns import Record, given_targets, has_both_columns
from dpage.data.json_pairs import read_json
from dpage.data.lines import read_lines
from dpage.data.selection import selected
from dpage.data.suitability import SAMPLE, check_columns
from dpage.data.table_pairs import read_table
from dpage.errors import DpageError

log = logging.getLogger(__name__)

Pair = tuple[str, str]


def format_of(file: PairFile) -> str:
    """How the file is read, which its name decides."""
    return "parallel" if file.target_path is not None else format_by_name(file.path)


def format_by_name(name: str) -> str:
    extension = Path(name.lower().removesuffix(".gz")).suffix
    formats = {".csv": "csv", ".json": "json", ".jsonl": "jsonl", ".ndjson": "jsonl"}
    return formats.get(extension, "tsv")


def read_pairs(file: PairFile, dropped: Counter[str]) -> Iterator[Pair]:
    """Yield the file's pairs in order, and count each row left out under its reason."""
    return ((record.source, record.target) for record in read_records(file, dropped))


def read_records(file: PairFile, dropped: Counter[str]) -> Iterator[Record]:
    """As `read_pairs`, with each pair's line and the rest of its row."""
    before = dropped.copy()
    raw = _records(file, dropped)
    records = (
        Record(record.number, *pair, record.others, record.unit)
        for record in selected(raw, file, dropped)
        if (pair := _clean(record.source, record.target, dropped))
    )
    sample = list(islice(records, SAMPLE))
    if not sample:
        hint = "" if file.target_path else "; each row needs a source and a target"
        if format_of(file) == "tsv":
            hint += ", with a tab between them; commas and semicolons need the extension .csv"
        raise DpageError(no_pairs(file.path, dropped - before) + hint)
    if file.check_columns:
        check_columns(sample, file)
    number, source, target, others, unit = sample[0]
    if others is None and file.target_path is None:
        log.info("%s: no header, so sources from column 1, targets from column 2", file.path)
    log.info("%s, %s %d: the first pair is %.80r → %.80r", file.path, unit, number, source, target)
    yield from chain(sample, records)


def _records(file: PairFile, dropped: Counter[str]) -> Iterator[Record]:
    if file.target_path is not None:
        if not has_both_columns(("source", "target"), file):
            log.warning("%s: parallel files have no columns, so their names are unused", file.path)
        return _parallel_records(file)
    if format_of(file) in ("json", "jsonl"):
        return read_json(file, format_of(file) == "json")
    return read_table(file, format_of(file) == "csv", dropped)


def _parallel_records(file: PairFile) -> Iterator[Record]:
    readers = [
        read_parallel(Path(file.path), Path(name), file.encoding) for name in file.target_paths
    ]
    for number, pairs in enumerate(zip_longest(*readers, fillvalue=("", "")), 1):
        for target in given_targets([target for _, target in pairs]):
            yield Record(number, pairs[0][0], target)


def no_pairs(name: str, dropped: Counter[str]) -> str:
    reasons = ", ".join(f"{reason}: {count:,}" for reason, count in dropped.items())
    return f"{name}: no pairs ({reasons or 'it has no rows'})"


def cleaned(pairs: Iterable[Pair], dropped: Counter[str]) -> Iterator[Pair]:
    """Make each text fit a cell of a TSV file, and leave out the pairs that lack a side."""
    for source, target in pairs:
        if pair := _clean(source, target, dropped):
            yield pair


def _clean(source: str, target: str, dropped: Counter[str]) -> Pair | None:
    source, target = _one_line(source), _one_line(target)
    if source and target:
        return source, target
    dropped["no target" if source else "no source" if target else "empty row"] += 1
    return None


def _one_line(text: str) -> str:
    if "\t" in text or "\n" in text or "\r" in text:
        text = re.sub(r"\r\n|[\t\r\n]", " ", text)
    return text.strip()


def read_parallel(sources: Path, targets: Path, encoding: str = "utf-8") -> Iterator[Pair]:
    """Pair two files line by line, blank lines too, so that neither side can slip."""
    lines = zip_longest(read_lines(sources, encoding), read_lines(targets, encoding))
    for paired, (source, target) in enumerate(lines):
        if source is None or target is None:
            blank = [
                not (one or other or "").strip() for one, other in chain([(source, target)], lines)
            ]
            if all(blank):  # editors leave blank lines at the end of a file
                return
            longer = paired + len(blank)
            counts = (paired, longer) if source is None else (longer, paired)
            raise DpageError(
                f"{sources} has {counts[0]} lines but {targets} has {counts[1]}; "
                "parallel files need the same number"
            )
        yield source, target
