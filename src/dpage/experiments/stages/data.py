"""Read or generate a corpus, and split it."""

import json
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from dpage.config.corpus import PairFile
from dpage.data.suitability import warn_if_few
from dpage.errors import DpageError
from dpage.experiments.paper.corpora.prepare import prepare_corpus
from dpage.experiments.paper.corpora.settings import Corpus
from dpage.experiments.stages.download import DOWNLOADS, FETCHED
from dpage.files import checksum


def run(out: Path, corpus: dict[str, Any], download: str | None = None) -> None:
    settings: Corpus = TypeAdapter(Corpus).validate_python(corpus)
    stats = prepare_corpus(settings, out, DOWNLOADS)
    if isinstance(settings, PairFile):
        warn_if_few(stats["pairs"]["train"], settings.path)
    # Only now, because reading a corpus fetches again a file that is plainly damaged.
    fetched = json.loads(Path(download, FETCHED).read_bytes()) if download else {}
    for path, expected in fetched.items():
        if Path(path).exists() and checksum(Path(path)) != expected:
            raise DpageError(
                f"{path}: differs from what was downloaded; "
                f"delete it to fetch it again, or delete {download} to accept it"
            )
