"""Write the ready model's scores, and the rewrites that a reader has yet to label."""

import json
from collections.abc import Iterable
from pathlib import Path

from dpage.experiments.english.scores import Outputs, Readings, to_read
from dpage.experiments.english.tables import by_kind, by_pattern, of_prose, with_spans
from dpage.experiments.tables.table import write_tables
from dpage.files import write_bytes


def run(
    out: Path, folder: str, outputs: str, spans: str, prose: str, target: str = "english"
) -> None:
    test, protected, paragraphs = (
        Outputs(**json.loads(Path(job, "outputs.json").read_bytes()))
        for job in (outputs, spans, prose)
    )
    readings = Readings.of(Path(folder))
    tables = {
        "kinds": by_kind(test, readings),
        "patterns": by_pattern(test, readings),
        "spans": with_spans(protected, readings),
        "prose": of_prose(paragraphs),
    }
    write_tables(tables, out / target)
    records = [*test.records, *protected.records, *paragraphs.records]
    _write_lines(out / target / "outputs.jsonl", records)
    _write_lines(out / target / "unread.jsonl", to_read(readings, test, protected))


def _write_lines(path: Path, records: Iterable[object]) -> None:
    write_bytes(path, "".join(f"{json.dumps(r, ensure_ascii=False)}\n" for r in records).encode())
