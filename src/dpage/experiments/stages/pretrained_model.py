"""Train on some of a file's pairs, as `dpage train` would. Every model gets the same ones."""

from pathlib import Path
from typing import Any

from dpage.config.corpus import PairFile
from dpage.training.from_file import train_on_file


def run(out: Path, path: str, pairs: int, held_out: int, settings: dict[str, Any]) -> None:
    file = PairFile(path=path, train=pairs, valid=held_out, test=1)
    train_on_file(file, out / "model", settings, overwrite=False)
