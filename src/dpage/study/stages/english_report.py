"""Write the ready model's scores, and the rewrites that a reader has yet to label."""

import json
from pathlib import Path

from dpage.english.scores import Outputs, Readings
from dpage.files import write_bytes
from dpage.report.table import write_tables
from dpage.report.tables.english import by_kind, by_pattern


def run(out: Path, folder: str, outputs: str) -> None:
    written = Outputs(**json.loads(Path(outputs, "outputs.json").read_bytes()))
    readings = Readings.of(Path(folder))
    tables = {"kinds": by_kind(written, readings), "patterns": by_pattern(written, readings)}
    write_tables(tables, out / "english")
    records = "".join(f"{json.dumps(one, ensure_ascii=False)}\n" for one in written.records)
    write_bytes(out / "english" / "outputs.jsonl", records.encode())
    unread = "".join(
        f"{json.dumps(one, ensure_ascii=False)}\n" for one in readings.lacking(written)
    )
    write_bytes(out / "english" / "unread.jsonl", unread.encode())
