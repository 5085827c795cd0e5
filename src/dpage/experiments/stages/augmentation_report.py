"""Write the tables of whether augmenting helps."""

import json
from pathlib import Path

from dpage.experiments.augmentation.tables import conditions, gains
from dpage.experiments.tables.table import write_tables


def run(out: Path, scores: str) -> None:
    records = json.loads(Path(scores, "scores.json").read_bytes())
    write_tables({"gains": gains(records), "conditions": conditions(records)}, out / "augmentation")
