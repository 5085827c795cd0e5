"""Fetch Tatoeba's sentences, mine them for paraphrases, and keep those that entail each other."""

from itertools import chain
from pathlib import Path
from typing import Any

from dpage.backbones.pretrained import hub
from dpage.config.open_file import OpenFile
from dpage.data.download import checksum, obtain
from dpage.english import mining
from dpage.files import write_json
from dpage.meaning.network import JudgeNetwork
from dpage.study.stages.download import DOWNLOADS, FETCHED


def run(out: Path, files: list[dict[str, Any]], count: int, base: str) -> None:
    archives = [obtain(OpenFile(**file), DOWNLOADS) for file in files]
    write_json(out / FETCHED, {path.name: checksum(path) for path in archives})
    found = mining.candidates(chain.from_iterable(map(mining.translations, archives)))
    untrained = JudgeNetwork(base, hub.revision_of(base), rank=1).eval()
    write_json(out / "pairs.json", mining.filtered(found, untrained.scores, count))
