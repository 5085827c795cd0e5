"""Texts in, rewrites out."""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from dpage.config.base import checked
from dpage.config.rewriting import FOR_USERS, Rewriting
from dpage.config.settings import FineTuning
from dpage.errors import DpageError
from dpage.models.base import Generator
from dpage.rewriting.meaning.check import MeaningCheck
from dpage.rewriting.no_effect import no_effect
from dpage.rewriting.normalised import NormalisedGenerator
from dpage.rewriting.request import Request
from dpage.rewriting.rewriter import Rewriter, decoders_of
from dpage.rewriting.rewrites import Rewrites
from dpage.text.conventions import Conventions

__all__ = ["Paraphraser", "Rewrites"]

log = logging.getLogger(__name__)

# Texts held at once, which bounds the memory that a stream takes and the wait for its first answer.
CHUNK, PRETRAINED_CHUNK = 512, 16


class Paraphraser:
    def __init__(
        self,
        model: Generator,
        conventions: Conventions | None = None,
        check: MeaningCheck | None = None,
        names: Sequence[str] | None = None,
        english_only: bool = False,
    ) -> None:
        self.model, self.check, self.names = model, check, list(names or ())
        self.patterns = model.settings.patterns
        self._normalised = NormalisedGenerator(model, conventions or Conventions())
        self._english_only = english_only
        self._warned: set[str] = set()

    def paraphrase(
        self, texts: Iterable[str], patterns: Sequence[int | str] | None = None, **options: Any
    ) -> list[list[str]]:
        """For each text, a string from each pattern.

        A model with a meaning check leaves out those that fail it; any other gives all, and empty
        strings for a blank text. `patterns` holds names, or numbers from 1, and defaults to all.
        `options` are the decoding keys of docs/settings.md, such as `beam=10` or `protect=[…]`.
        """
        return [rewrites.paraphrases for rewrites in self.stream(texts, patterns, **options)]

    def stream(
        self,
        texts: Iterable[str],
        patterns: Sequence[int | str] | None = None,
        *,
        chunk: int | None = None,
        name: str = "texts",
        one_file: bool = False,
        ready: Callable[[], bool] = lambda: True,
        **options: Any,
    ) -> Iterator[Rewrites]:
        """As `paraphrase`, but lazily, `chunk` texts at a time, and with scores and flags.

        An error calls the input `name`, and comes after the results of all the texts before it.
        `one_file` says that the texts are the lines of a file, where code may be fenced off, and
        which is refused if it holds wrapped paragraphs.
        Whenever `ready` says that the next text has not come yet, those so far are answered.
        """
        if isinstance(texts, str | bytes):
            raise DpageError("expected a list of texts, not one string: put it in a list")
        if isinstance(texts, Mapping) or any(
            hasattr(texts, n) for n in ("columns", "column_names")
        ):
            raise DpageError(
                f"expected a list of texts, not a {type(texts).__name__}: pass one column, as in "
                'table["text"], or give the whole table to dpage.augment'
            )
        return self.request(patterns, chunk, **options).stream(texts, name, one_file, ready)

    def request(
        self, patterns: Sequence[int | str] | None, chunk: int | None = None, **options: Any
    ) -> Request:
        """Check the patterns and options, and warn once of any that can have no effect."""
        settings = checked(Rewriting, FOR_USERS | options, "decoding")
        numbers = self.numbers(patterns)
        for warning in self.warnings(settings, numbers).values():
            if warning not in self._warned:
                self._warned.add(warning)
                log.warning("dpage: warning: %s", warning)
        whole, by_sentence = (
            Rewriter(
                self._normalised,
                self.check,
                numbers,
                settings,
                self._english_only,
                sentences,
                self.names,
            )
            for sentences in (False, True)
        )
        pretrained = bool(self.check) or isinstance(self.model.settings, FineTuning)
        chunk = chunk or (PRETRAINED_CHUNK if pretrained else CHUNK)
        return Request(whole, by_sentence, chunk, pretrained)

    def warnings(self, settings: Rewriting, numbers: list[int]) -> dict[str, str]:
        """A warning for each setting that this model would not read, by the setting's key."""
        kind = self.model.settings.model
        return no_effect(settings, kind, bool(self.check), decoders_of(numbers, kind))

    def numbers(self, patterns: Sequence[int | str] | None) -> list[int]:
        """The numbers, from 1, of patterns that are given by number or by name."""
        known: dict[int | str, int] = {number: number for number in range(1, self.patterns + 1)}
        known |= {name: number for number, name in enumerate(self.names, 1)}
        asked = list(range(1, self.patterns + 1) if patterns is None else patterns)
        if not asked or any(pattern not in known for pattern in asked):
            names = f", or {', '.join(self.names)}" if self.names else ""
            raise DpageError(f"patterns must be among 1 to {self.patterns}{names}, not {asked}")
        return [known[pattern] for pattern in asked]

    def record(self, rewrites: Rewrites, scores: bool = False) -> dict[str, Any]:
        """What `--format jsonl` prints for one text."""
        record: dict[str, Any] = {"source": rewrites.source, "paraphrases": rewrites.paraphrases}
        if rewrites.patterns is not None and rewrites.meaning is not None:
            record["patterns"] = rewrites.patterns
            if self.names:
                record["names"] = [self.names[number - 1] for number in rewrites.patterns]
            record["meaning"] = [round(score, 4) for score in rewrites.meaning]
        record |= {"reason": rewrites.reason} if rewrites.reason else {}
        record |= {"scores": rewrites.scores} if scores else {}
        record |= {"faults": rewrites.faults} if rewrites.faults else {}
        return record | ({"repeated": rewrites.repeated} if any(rewrites.repeated) else {})
