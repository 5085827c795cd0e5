"""Putting a user's text into the conventions of a model's corpus, and its rewrites back."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from dpage.config.rewriting import Decoding
from dpage.models.base import Candidate, Lists
from dpage.rewriting.wrapper import Wrapper
from dpage.text import punctuation
from dpage.text.conventions import Conventions


@dataclass(frozen=True)
class NormalisedGenerator(Wrapper):
    """A generator that takes and gives text as the user writes it."""

    conventions: Conventions

    def length(self, text: str) -> int:
        return self.model.length(self._fit(text))

    def rare_words(self, text: str) -> list[str]:
        return self.model.rare_words(self._fit(text))

    def candidates(
        self, texts: Sequence[str], decoders: Sequence[int], settings: Decoding, best: int
    ) -> list[Lists]:
        fit, restore = self._fit, self._restore
        found = self.model.candidates([fit(text) for text in texts], decoders, settings, best)
        return [
            [[Candidate(restore(text, output), score) for output, score in own] for own in lists]
            for text, lists in zip(texts, found, strict=True)
        ]

    @cached_property
    def _straight(self) -> bool:
        """Whether the model knows only straight quotes. It spells an unknown one as bytes."""
        return self.conventions.spaced or self.model.length("’") > self.model.length("'") + 1

    def _fit(self, text: str) -> str:
        return self.conventions.fit(punctuation.straight(text) if self._straight else text)

    def _restore(self, source: str, output: str) -> str:
        if not self._straight:
            return self.conventions.restore(source, output)
        restored = self.conventions.restore(punctuation.straight(source), output)
        return punctuation.curled_like(source, restored)
