"""Train the ready model further, on the marks and corrections of its own rewrites."""

from pathlib import Path
from typing import Any

from dpage.experiments.english.corrections import preferences
from dpage.experiments.english.ranking import train_on_preferences


def run(out: Path, folder: str, valid: int, model: str, settings: dict[str, Any]) -> None:
    train, held_out = preferences(Path(folder), valid)
    (corrected := out / "model").mkdir(exist_ok=True)
    train_on_preferences(Path(model, "model"), train, held_out, corrected, **settings)
