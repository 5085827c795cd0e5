"""Train the judge of the meaning check."""

import json
from pathlib import Path
from typing import Any

from dpage.experiments.english import judge_examples
from dpage.experiments.english.corpus import written
from dpage.experiments.english.judge_training import train_judge


def run(
    out: Path, folder: str, mined: str, valid: int, spoilt: int, settings: dict[str, Any]
) -> None:
    train, held_out = judge_examples.labelled(Path(folder), valid)
    by_people = json.loads(Path(mined, "pairs.json").read_bytes())
    train += judge_examples.spoilt(written(Path(folder)), spoilt)
    train += judge_examples.spoilt(by_people, len(by_people))
    train_judge(train, held_out, out / "judge", **settings)
