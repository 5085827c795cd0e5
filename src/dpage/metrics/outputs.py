"""Reading and scoring a file of outputs: one {"source": …, "paraphrases": […]} a line."""

import json
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from dpage.data.lines import read_lines
from dpage.errors import DpageError
from dpage.metrics.summary import score

Record = tuple[int, str, list[str]]  # line number, source, paraphrases


def read_outputs(path: Path) -> tuple[list[str], list[list[str]]]:
    """Each record's source and its paraphrases, in order."""
    records = list(_records(path))
    return [source for _, source, _ in records], [row for _, _, row in records]


def score_file(path: Path, pairs: Iterable[tuple[str, str]], **options: Any) -> dict[str, Any]:
    """`score`, with all the distinct targets that `pairs` gives a source as its references."""
    records = list(_records(path))
    kept = [(line, source.strip(), row) for line, source, row in records if source.strip()]
    if not kept:
        raise DpageError(f"{path}: there is no record with a source to score")
    targets: dict[str, dict[str, None]] = {_look(source): {} for _, source, _ in kept}
    for source, target in pairs:
        # A blank reference would lift the brevity penalty from every short output.
        if (key := _look(source)) in targets and target.strip():
            targets[key][target.strip()] = None
    for line, source, _ in kept:
        if not targets[_look(source)]:
            raise DpageError(f"{path}, line {line}: no reference has the source {source[:80]!r}")
    sources = [source for _, source, _ in kept]
    references = [list(targets[_look(source)]) for source in sources]
    result = score(sources, [row for _, _, row in kept], references, **options)
    return {**result, "skipped": len(records) - len(kept)}


def _look(source: str) -> str:
    """Equal for sources that differ only in white space or in how accents are composed."""
    return " ".join(unicodedata.normalize("NFC", source).split())


def _records(path: Path) -> Iterator[Record]:
    decoders = 0
    for line, text in enumerate(read_lines(path), 1):
        if not text.strip():
            continue
        place = f"{path}, line {line}"
        source, row = _parse(text, place)
        if source.strip():  # a blank line's record is never scored, so it may hold any number
            decoders = decoders or len(row)
            if not row:
                raise DpageError(f'{place}: "paraphrases" is empty')
            if len(row) != decoders:
                raise DpageError(
                    f"{place}: {len(row)} paraphrases, but earlier records have {decoders}"
                )
        yield line, source, row


def _parse(text: str, place: str) -> tuple[str, list[str]]:
    try:
        record = json.loads(text)
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", error)  # the full message has a line number of its own
        raise DpageError(f"{place}: not JSON ({cause})") from error
    if not isinstance(record, dict):
        raise DpageError(f'{place}: expected an object with "source" and "paraphrases"')
    source, row = record.get("source"), record.get("paraphrases")
    if not isinstance(source, str):
        raise DpageError(f'{place}: "source" is missing or is not a string')
    if not isinstance(row, list) or not all(isinstance(output, str) for output in row):
        raise DpageError(f'{place}: "paraphrases" is missing or is not a list of strings')
    return source, row
