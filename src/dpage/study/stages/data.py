"""Fetch or generate a corpus, and split it."""

from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from dpage.config.corpus import Corpus
from dpage.data.prepare import prepare


def run(out: Path, corpus: dict[str, Any]) -> None:
    prepare(TypeAdapter(Corpus).validate_python(corpus), out, Path("downloads"))
