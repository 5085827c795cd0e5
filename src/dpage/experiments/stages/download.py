"""Fetch a corpus's files into downloads/, and note their checksums."""

from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from dpage.experiments.paper.corpora.bible import fetch_wheels
from dpage.experiments.paper.corpora.published import published_files
from dpage.experiments.paper.corpora.settings import Bible, Corpus, Meteor, Paralex, Ppdb, Prakash
from dpage.files import checksum, write_json

DOWNLOADS = Path("downloads")
FETCHED = "fetched.json"


def run(out: Path, source: dict[str, Any]) -> None:
    """With no `source`, the corpus is generated or is the user's own, and nothing is fetched."""
    corpus: Corpus | None = TypeAdapter(Corpus).validate_python(source) if source else None
    paths = []
    if isinstance(corpus, Bible):
        paths = fetch_wheels(corpus, DOWNLOADS)
    elif isinstance(corpus, Ppdb | Paralex | Prakash | Meteor):
        paths = published_files(corpus, DOWNLOADS)
    write_json(out / FETCHED, {path.as_posix(): checksum(path) for path in paths})
