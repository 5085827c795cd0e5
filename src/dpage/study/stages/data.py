"""Fetch or generate a corpus, and split it."""

from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from dpage.config.corpus import Corpus, PairFile
from dpage.data.prepare import prepare
from dpage.data.suitability import warn_if_few


def run(out: Path, corpus: dict[str, Any]) -> None:
    settings: Corpus = TypeAdapter(Corpus).validate_python(corpus)
    stats = prepare(settings, out, Path("downloads"))
    if isinstance(settings, PairFile):
        warn_if_few(stats["pairs"]["train"], settings.path)
