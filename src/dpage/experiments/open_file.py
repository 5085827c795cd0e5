"""A published file that a target reads."""

from pathlib import Path
from typing import Annotated

from pydantic import Field

from dpage.config.base import Config

Sha256 = Annotated[str, Field(pattern="^[0-9a-f]{64}$")]


class OpenFile(Config):
    url: str
    path: str | None = None  # a local copy, in place of the download
    sha256: Sha256 | None = None

    def local_files(self) -> list[Path]:
        return [] if self.path is None else [Path(self.path)]
