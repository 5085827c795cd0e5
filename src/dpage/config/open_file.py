"""A published file that a target reads."""

from pathlib import Path

from dpage.config.base import Config
from dpage.config.corpus import Sha256


class OpenFile(Config):
    url: str
    path: str | None = None  # a local copy, in place of the download
    sha256: Sha256 | None = None

    def local_files(self) -> list[Path]:
        return [] if self.path is None else [Path(self.path)]
