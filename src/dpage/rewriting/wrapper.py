"""The base of generators that change what goes into another generator, or what comes out."""

from dataclasses import dataclass

from dpage.config.settings import RunSettings
from dpage.models.base import Generator


@dataclass(frozen=True)
class Wrapper:
    """Passes every call of a `Generator` on to `model`. A subclass defines `candidates`."""

    model: Generator

    @property
    def settings(self) -> RunSettings:
        return self.model.settings

    def length(self, text: str) -> int:
        return self.model.length(text)

    def rare_words(self, text: str) -> list[str]:
        return self.model.rare_words(text)
