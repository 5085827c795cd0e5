"""Fetching a corpus, splitting or generating one, and encoding it."""

import json
from pathlib import Path
from typing import Any

from pydantic import RootModel

from dpage.config.base import checked
from dpage.config.corpus import PairFile
from dpage.config.settings import Training
from dpage.data.suitability import warn_if_few
from dpage.errors import DpageError
from dpage.experiments.download import DOWNLOADS
from dpage.experiments.paper.corpora.bible import fetch_wheels
from dpage.experiments.paper.corpora.prepare import prepare_corpus
from dpage.experiments.paper.corpora.published import published_files
from dpage.experiments.paper.corpora.settings import Bible, Corpus, Meteor, Paralex, Ppdb, Prakash
from dpage.files import checksum, write_json
from dpage.training.encoding import write_encoded

FETCHED = "fetched.json"


def download(out: Path, source: dict[str, Any]) -> None:
    """Fetch into downloads/, and note the checksums. A local corpus has no `source`."""
    corpus, paths = _corpus(source) if source else None, []
    if isinstance(corpus, Bible):
        paths = fetch_wheels(corpus, DOWNLOADS)
    elif isinstance(corpus, Ppdb | Paralex | Prakash | Meteor):
        paths = published_files(corpus, DOWNLOADS)
    write_json(out / FETCHED, {path.as_posix(): checksum(path) for path in paths})


def split(out: Path, download: Path | None = None, **settings: Any) -> None:
    fetched = json.loads((download / FETCHED).read_bytes()) if download else {}
    for path, expected in fetched.items():
        if Path(path).exists() and checksum(Path(path)) != expected:
            raise DpageError(
                f"{path}: differs from what was downloaded; "
                f"delete it to fetch it again, or delete {download} to accept it"
            )
    stats = prepare_corpus(corpus := _corpus(settings), out, DOWNLOADS)
    if isinstance(corpus, PairFile):
        warn_if_few(stats["pairs"]["train"], corpus.path)


def encode(out: Path, pairs: Path, **settings: Any) -> None:
    write_encoded(checked(Training, settings, "--settings"), pairs, out)


def _corpus(settings: dict[str, Any]) -> Corpus:
    return checked(RootModel[Corpus], settings, "--settings").root
