"""Reading and scoring a file of outputs: one {"source": …, "paraphrases": […]} a line."""

import json
import logging
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from dpage.data.lines import read_lines
from dpage.errors import DpageError
from dpage.metrics.summary import score_with_gaps

log = logging.getLogger(__name__)


class Record(NamedTuple):
    line: int
    source: str
    paraphrases: list[str]
    patterns: list[Any] | None  # that wrote each paraphrase, if the model says


def read_outputs(path: Path) -> tuple[list[str], list[list[str]]]:
    """Each record's source and its paraphrases, in order."""
    records = list(_records(path))
    return [record.source for record in records], [record.paraphrases for record in records]


def score_file(path: Path, pairs: Iterable[tuple[str, str]], **options: Any) -> dict[str, Any]:
    """`score` of the paraphrases given, against all the targets that `pairs` has for a source."""
    records = list(_records(path))
    asked = [record for record in records if record.source.strip()]
    if not asked:
        raise DpageError(f"{path}: there is no record with a source to score")
    answered = [record for record in asked if record.paraphrases]
    if not answered:
        raise DpageError(f'{path}: there is nothing to score, since every "paraphrases" is empty')
    references = _references(path, answered, pairs)
    patterns = _patterns(path, answered)
    decoders = patterns or range(max(len(record.paraphrases) for record in answered))
    outputs = []
    for _, _, row, writers in answered:
        written = dict(zip(writers if patterns and writers else decoders, row, strict=False))
        outputs.append([written.get(decoder) for decoder in decoders])
    sources = [record.source.strip() for record in answered]
    result = score_with_gaps(sources, outputs, references, **options)
    result["skipped"] = len(records) - len(asked)
    if patterns:
        result["patterns"] = patterns
        result["signature"] += "|by:pattern"
    if len(answered) < len(asked) or any(None in row for row in outputs):
        each = [sum(text is not None for text in column) for column in zip(*outputs, strict=True)]
        result |= {"outputs": each, "unanswered": len(asked) - len(answered)}
        result["signature"] += "|lists:uneven"
        log.warning(
            "%s: only the %d paraphrases given are scored, and %d of the %d sources have none",
            *(path, sum(each), result["unanswered"], len(asked)),
        )
    return result


def _references(
    path: Path, records: list[Record], pairs: Iterable[tuple[str, str]]
) -> list[list[str]]:
    """Repeats are kept, since SARI weighs an edit by how many references make it."""
    targets: dict[str, list[str]] = {_look(record.source): [] for record in records}
    for source, target in pairs:
        # A blank reference would lift the brevity penalty from every short output.
        if (key := _look(source)) in targets and target.strip():
            targets[key].append(target.strip())
    for line, source, _, _ in records:
        if not targets[_look(source)]:
            shown = source.strip()[:80]
            raise DpageError(f"{path}, line {line}: no reference has the source {shown!r}")
    return [targets[_look(record.source)] for record in records]


def _patterns(path: Path, records: list[Record]) -> list[Any] | None:
    """All the file's patterns, if they can stand for its decoders. Else places in the lists do."""
    if all(record.patterns is None for record in records):
        return None
    for line, _, row, patterns in records:
        if len({one for one in patterns or () if isinstance(one, int | str)}) < len(row):
            log.warning(
                "%s, line %d: not every paraphrase has a pattern of its own, "
                "so decoder k stands for the k-th paraphrase of each list",
                *(path, line),
            )
            return None
    found = {pattern for record in records for pattern in record.patterns or ()}
    return sorted(found, key=lambda pattern: (isinstance(pattern, str), pattern))


def _look(source: str) -> str:
    """Equal for sources that differ only in white space or in how accents are composed."""
    return " ".join(unicodedata.normalize("NFC", source).split())


def _records(path: Path) -> Iterator[Record]:
    for line, text in enumerate(read_lines(path), 1):
        if text.strip():
            yield Record(line, *_parse(text, f"{path}, line {line}"))


def _parse(text: str, place: str) -> tuple[str, list[str], list[Any] | None]:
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
    patterns = record.get("patterns")
    if patterns is not None and not (isinstance(patterns, list) and len(patterns) == len(row)):
        raise DpageError(f'{place}: "patterns" is not a list as long as "paraphrases"')
    return source, row, patterns
