"""The stages that train the ready model and its judge."""

import json
from itertools import chain
from pathlib import Path
from typing import Any

from dpage.config.corpus import PairFile
from dpage.config.settings import FineTuning
from dpage.experiments.download import DOWNLOADS, obtain
from dpage.experiments.english import judge_examples, mining
from dpage.experiments.english.corpus import write_pairs, written
from dpage.experiments.english.corrections import preferences
from dpage.experiments.english.judge_training import Classifier, train_judge
from dpage.experiments.english.ranking import train_on_preferences
from dpage.experiments.open_file import OpenFile
from dpage.files import checksum, write_json
from dpage.training.from_file import train_on_file


def mine_pairs(out: Path, files: list[dict[str, Any]], count: int, base: str) -> None:
    """Mine Tatoeba's sentences for paraphrases, and keep those that entail each other."""
    archives = [obtain(OpenFile(**file), DOWNLOADS) for file in files]
    write_json(out / "fetched.json", {path.name: checksum(path) for path in archives})
    found = mining.candidates(chain.from_iterable(map(mining.translations, archives)))
    untrained = Classifier(FineTuning(base=base))
    write_json(out / "pairs.json", mining.filtered(found, untrained.scores, count))


def first_round(out: Path, folder: str, valid: int, settings: dict[str, Any]) -> None:
    """Train the ready model on its written pairs, as `dpage train --from` would."""
    write_pairs(Path(folder), pairs := out / "pairs.tsv")
    file = PairFile(path=str(pairs), valid=valid, test=max(1, valid // 3))
    train_on_file(file, out / "model", settings, overwrite=False)
    pairs.unlink()


def second_round(out: Path, folder: str, valid: int, model: Path, settings: dict[str, Any]) -> None:
    """Train the ready model further, on the marks and corrections of its own rewrites."""
    train, held_out = preferences(Path(folder), valid)
    (corrected := out / "model").mkdir(exist_ok=True)
    train_on_preferences(model / "model", train, held_out, corrected, **settings)


def judge(
    out: Path, folder: str, mined: Path, valid: int, spoilt: int, settings: dict[str, Any]
) -> None:
    """Train the judge of the meaning check."""
    train, held_out = judge_examples.labelled(Path(folder), valid)
    train += judge_examples.spoilt(written(Path(folder)), spoilt)
    by_people = json.loads((mined / "pairs.json").read_bytes())
    train += judge_examples.spoilt(by_people, len(by_people))
    train_judge(train, held_out, out / "judge", **settings)
