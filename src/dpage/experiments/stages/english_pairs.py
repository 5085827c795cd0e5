"""Fetch Tatoeba's sentences, mine them for paraphrases, and keep those that entail each other."""

from itertools import chain
from pathlib import Path
from typing import Any

from dpage.experiments.download import obtain
from dpage.experiments.english import mining
from dpage.experiments.open_file import OpenFile
from dpage.experiments.stages.download import DOWNLOADS, FETCHED
from dpage.files import checksum, write_json
from dpage.models.pretrained import hub
from dpage.rewriting.meaning.network import JudgeNetwork


def run(out: Path, files: list[dict[str, Any]], count: int, base: str) -> None:
    archives = [obtain(OpenFile(**file), DOWNLOADS) for file in files]
    write_json(out / FETCHED, {path.name: checksum(path) for path in archives})
    found = mining.candidates(chain.from_iterable(map(mining.translations, archives)))
    untrained = JudgeNetwork(base, hub.revision_of(base), rank=1).eval()
    write_json(out / "pairs.json", mining.filtered(found, untrained.scores, count))
