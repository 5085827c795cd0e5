"""Hold some training texts out for tuning, and draw a few of each label from the rest."""

import random
from pathlib import Path
from typing import Any

from dpage.augmenting.augmenter import text_key
from dpage.augmenting.delimited import Delimited
from dpage.errors import DpageError
from dpage.experiments.augmentation.conditions import Row
from dpage.experiments.download import obtain
from dpage.experiments.open_file import OpenFile
from dpage.files import write_json


def run(
    out: Path,
    train: dict[str, Any],
    test: dict[str, Any],
    column: str,
    label: str,
    examples: list[int],
    draws: int,
    held_out: int,
    seed: int,
) -> None:
    """A draw takes its labels in turn, so a smaller one is the start of the largest."""
    paths = [obtain(OpenFile(**file), Path("downloads")) for file in (train, test)]
    training, testing = (_rows(path, column, label) for path in paths)
    by_label: dict[str, list[Row]] = {}
    # Without duplicates, or a held-out text could have a copy in a draw.
    for row in {text_key(row.text): row for row in training}.values():
        by_label.setdefault(row.label, []).append(row)
    if len(by_label) < 2:
        raise DpageError(f"{paths[0]}: a classifier needs two labels in the column {label!r}")
    chance, size = random.Random(seed), max(examples)
    for name, rows in by_label.items():
        if len(rows) < held_out + size:
            raise DpageError(
                f"{paths[0]}: the label {name!r} has {len(rows)} distinct texts, "
                f"too few to hold out {held_out} and draw {size}"
            )
        chance.shuffle(rows)
    tuning = [row for rows in by_label.values() for row in rows[:held_out]]
    drawn = []
    for _ in range(draws):
        samples = [chance.sample(rows[held_out:], size) for rows in by_label.values()]
        drawn.append([row for turn in zip(*samples, strict=True) for row in turn])
    write_json(out / "draws.json", {"draws": drawn, "held_out": tuning, "test": testing})


def _rows(path: Path, column: str, label: str) -> list[Row]:
    examples = Delimited(path, True, column, label, "utf-8").examples()
    if not (rows := [Row(one.text, one.label) for one in examples if one.label]):
        raise DpageError(f"{path}: no row has a label in the column {label!r}")
    return rows
