"""Train the ready model on its written pairs, as `dpage train --from` would."""

from pathlib import Path
from typing import Any

from dpage.config.corpus import PairFile
from dpage.experiments.english.corpus import write_pairs
from dpage.training.from_file import train_on_file


def run(out: Path, folder: str, valid: int, settings: dict[str, Any]) -> None:
    write_pairs(Path(folder), pairs := out / "pairs.tsv")
    file = PairFile(path=str(pairs), valid=valid, test=max(1, valid // 3))
    train_on_file(file, out / "model", settings, overwrite=False)
    pairs.unlink()
