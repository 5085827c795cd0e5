"""Texts in, K rewrites of each out."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from dpage.backbones.base import Candidate, Generator
from dpage.config.base import checked
from dpage.config.rewriting import FOR_USERS, Decoding
from dpage.config.training import MAX_TOKENS
from dpage.errors import DpageError
from dpage.rewriting.distinct import distinct_outputs

CHUNK = 512  # texts held at once, which bounds the memory that a stream takes


@dataclass(frozen=True)
class Rewrites:
    """One text's outputs, in the order of the patterns asked for."""

    source: str
    paraphrases: list[str]
    scores: list[float]  # log-probabilities
    repeated: list[bool]  # outputs for which even the widest beam held nothing new


class Paraphraser:
    def __init__(self, model: Generator) -> None:
        self.model = model
        self.patterns = model.settings.patterns

    def paraphrase(
        self, texts: Iterable[str], patterns: Sequence[int] | None = None, **options: Any
    ) -> list[list[str]]:
        """A string from each pattern for each text; a blank text gives empty strings.

        `patterns` counts from 1, and defaults to all. `options` are the decoding keys of
        docs/settings.md, such as `beam=10` or `distinct=False`.
        """
        return [rewrites.paraphrases for rewrites in self.stream(texts, patterns, **options)]

    def stream(
        self,
        texts: Iterable[str],
        patterns: Sequence[int] | None = None,
        *,
        chunk: int = CHUNK,
        name: str = "texts",
        **options: Any,
    ) -> Iterator[Rewrites]:
        """As `paraphrase`, but lazily, `chunk` texts at a time, and with scores and flags.

        An error calls the input `name`, and comes after the results of all the texts before it.
        """
        if isinstance(texts, str):
            raise DpageError("expected a list of texts, not one string: put it in a list")
        settings = checked(Decoding, FOR_USERS | options, "decoding")
        decoders = self._decoders(patterns)
        return (
            rewrites
            for batch in self._chunks(texts, chunk, name)
            for rewrites in self._rewrite(batch, decoders, settings)
        )

    def _decoders(self, patterns: Sequence[int] | None) -> list[int]:
        numbers = range(1, self.patterns + 1)
        chosen = list(numbers if patterns is None else patterns)
        if not chosen or any(number not in numbers for number in chosen):
            raise DpageError(f"patterns must be among 1 to {self.patterns}, not {chosen}")
        # Seq2Seq has one decoder, so its K outputs are the best K of that one's beam.
        return [number - 1 if self.model.settings.model != "seq2seq" else 0 for number in chosen]

    def _chunks(self, texts: Iterable[str], chunk: int, name: str) -> Iterator[list[str]]:
        batch: list[str] = []
        try:
            for line, text in enumerate(texts, 1):
                if not isinstance(text, str):
                    raise DpageError(f"{name}, line {line}: expected a string, not {text!r}")
                if (length := self.model.length(text.strip())) > MAX_TOKENS:
                    raise DpageError(
                        f"{name}, line {line}: {length:,} tokens, over the limit of "
                        f"{MAX_TOKENS:,}; split it into sentences"
                    )
                batch.append(text)
                if len(batch) >= chunk:
                    yield batch
                    batch = []
        except DpageError:
            yield batch
            raise
        yield batch

    def _rewrite(
        self, batch: list[str], decoders: list[int], settings: Decoding
    ) -> Iterator[Rewrites]:
        texts = [text.strip() for text in batch if text.strip()]
        unflagged = [False] * len(decoders)
        if settings.distinct:
            results = iter(distinct_outputs(self.model, texts, decoders, settings))
        else:
            ranks = [decoders[:place].count(decoder) for place, decoder in enumerate(decoders)]
            unique = list(dict.fromkeys(decoders))
            picks = [(unique.index(d), rank) for d, rank in zip(decoders, ranks, strict=True)]
            results = (
                ([lists[d][min(rank, len(lists[d]) - 1)] for d, rank in picks], unflagged)
                for lists in self.model.candidates(texts, unique, settings, max(ranks) + 1)
            )
        blank = [Candidate("", 0.0)] * len(decoders), unflagged
        for text in batch:
            outputs, repeated = next(results) if text.strip() else blank
            paraphrases, scores = zip(*outputs, strict=True)
            yield Rewrites(text, list(paraphrases), list(scores), list(repeated))
