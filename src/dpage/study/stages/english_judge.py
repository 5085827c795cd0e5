"""Train the judge of the meaning check."""

from pathlib import Path
from typing import Any

from dpage.english import judge_examples
from dpage.meaning.training import train_judge


def run(out: Path, folder: str, valid: int, spoilt: int, settings: dict[str, Any]) -> None:
    train, held_out = judge_examples.labelled(Path(folder), valid)
    train += judge_examples.spoilt(Path(folder), spoilt, seed=1)
    train_judge(train, held_out, out / "judge", **settings)
