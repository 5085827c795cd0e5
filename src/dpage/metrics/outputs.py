"""Reading and scoring outputs: plain text, or one {"source": …, "paraphrases": […]} a line."""

import logging
import re
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from dpage.data.json_lines import read_objects
from dpage.data.lines import read_lines
from dpage.data.pairs import format_by_name
from dpage.errors import DpageError
from dpage.metrics.bertscore import bertscore
from dpage.metrics.summary import score_with_gaps

log = logging.getLogger(__name__)


class Record(NamedTuple):
    line: int
    source: str
    paraphrases: list[str]
    patterns: list[Any] | None  # the pattern that wrote each paraphrase, if the file gives them


def read_outputs(path: Path) -> tuple[list[str], list[list[str]]]:
    """Each record's source and its paraphrases, in order."""
    records = list(_records(path))
    return [record.source for record in records], [record.paraphrases for record in records]


def score_file(
    path: Path, pairs: Iterable[tuple[str, str]], bertscore_model: str | None = None, **options: Any
) -> dict[str, Any]:
    """Score each record's paraphrases against all the targets that `pairs` has for its source."""
    if _is_plain(path):
        pairs = list(pairs)
        lines = plain_outputs(path, [source for source, _ in pairs])
        records = [Record(n, source, [lines[source]], None) for n, source in enumerate(lines, 1)]
    else:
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
    if bertscore_model:
        result |= bertscore(outputs, references, bertscore_model)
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


def plain_outputs(path: Path, sources: list[str]) -> dict[str, str]:
    """Each distinct source's output, from a file with one a line. `sources` has each pair's."""
    lines, distinct = list(read_lines(path)), list(dict.fromkeys(sources))
    if len(lines) == len(distinct):
        return dict(zip(distinct, lines, strict=True))
    if len(lines) != len(sources):
        raise DpageError(
            f"{path}: has {len(lines)} lines, but the test set has {len(distinct)} distinct "
            f"sources in {len(sources)} pairs; give one line for each source, or for each pair"
        )
    outputs: dict[str, str] = {}
    numbered = enumerate(zip(sources, lines, strict=True), 1)
    if unused := [n for n, (source, line) in numbered if outputs.setdefault(source, line) != line]:
        log.warning(
            "%s, line %d: its source has another output on an earlier line, and only the first "
            "is scored (lines like this: %d)",
            *(path, unused[0], len(unused)),
        )
    return outputs


def _is_plain(path: Path) -> bool:
    """A pipe can be read only once, so it is taken to be JSON Lines."""
    if format_by_name(path.name) in ("json", "jsonl") or not path.is_file():
        return False
    first = next(filter(str.strip, read_lines(path, any_length=True)), "")
    return not re.match(r'\s*\{\s*"', first)


def _references(
    path: Path, records: list[Record], pairs: Iterable[tuple[str, str]]
) -> list[list[str]]:
    """Each record's references. Repeats stay, as SARI weighs an edit by how many make it."""
    targets: dict[str, list[str]] = {_source_key(record.source): [] for record in records}
    for source, target in pairs:
        # A blank reference would lift the brevity penalty from every short output.
        if (key := _source_key(source)) in targets and target.strip():
            targets[key].append(target.strip())
    for line, source, _, _ in records:
        if not targets[_source_key(source)]:
            shown = source.strip()[:80]
            raise DpageError(f"{path}, line {line}: no reference has the source {shown!r}")
    return [targets[_source_key(record.source)] for record in records]


def _patterns(path: Path, records: list[Record]) -> list[Any] | None:
    """The file's patterns, each to be scored as a decoder; None to go by position in the lists."""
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


def _source_key(source: str) -> str:
    """Equal for sources that differ only in white space or in how accents are composed."""
    return " ".join(unicodedata.normalize("NFC", source).split())


def _records(path: Path) -> Iterator[Record]:
    for line, _, record, _, where in read_objects(path):
        if record is None:
            continue
        source, row, patterns = map(record.get, ("source", "paraphrases", "patterns"))
        if not isinstance(source, str):
            raise DpageError(f'{where}: "source" is missing or is not a string')
        if not isinstance(row, list) or not all(isinstance(output, str) for output in row):
            raise DpageError(f'{where}: "paraphrases" is missing or is not a list of strings')
        if patterns is not None and not (isinstance(patterns, list) and len(patterns) == len(row)):
            raise DpageError(f'{where}: "patterns" is not a list as long as "paraphrases"')
        yield Record(line, source, row, patterns)
