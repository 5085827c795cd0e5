"""Steering is done by generators that wrap a generator, so that it works for every backbone."""

from dataclasses import dataclass

from dpage.config.settings import RunSettings
from dpage.models.base import Generator


@dataclass(frozen=True)
class Wrapper:
    """All of a `Generator` but `candidates`, which a subclass gives."""

    model: Generator

    @property
    def settings(self) -> RunSettings:
        return self.model.settings

    def length(self, text: str) -> int:
        return self.model.length(text)

    def rare_words(self, text: str) -> list[str]:
        return self.model.rare_words(text)
