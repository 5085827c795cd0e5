"""Write the tables of whether augmenting helps."""

import json
from pathlib import Path

from dpage.report.table import write_tables
from dpage.report.tables.augmentation import conditions, gains


def run(out: Path, scores: str) -> None:
    records = json.loads(Path(scores, "scores.json").read_bytes())
    write_tables({"gains": gains(records), "conditions": conditions(records)}, out / "augmentation")
