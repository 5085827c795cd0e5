"""Texts in, rewrites out."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from dpage.backbones.base import Candidate, Generator
from dpage.config.base import checked
from dpage.config.rewriting import FOR_USERS, Rewriting
from dpage.config.training import MAX_TOKENS
from dpage.errors import DpageError
from dpage.meaning.check import MeaningCheck
from dpage.rewriting.checked import checked_outputs
from dpage.rewriting.conventions import Conventions, Fitted
from dpage.rewriting.distinct import distinct_outputs

# Texts held at once, which bounds the memory that a stream takes and the wait for its first answer.
CHUNK, CHECKED_CHUNK = 512, 16


@dataclass(frozen=True)
class Rewrites:
    """One text's outputs, in the order of the patterns asked for."""

    source: str
    paraphrases: list[str]
    scores: list[float]  # log-probabilities
    repeated: list[bool]  # outputs for which even the widest beam held nothing new
    # A model with a meaning check may leave rewrites out, so it says more:
    patterns: list[int] | None = None  # which one wrote each, counted from 1
    meaning: list[float] | None = None
    reason: str | None = None  # why there is none


class Paraphraser:
    def __init__(
        self,
        model: Generator,
        conventions: Conventions | None = None,
        check: MeaningCheck | None = None,
        names: Sequence[str] | None = None,
    ) -> None:
        self.model, self.check, self.names = model, check, list(names or ())
        self.patterns = model.settings.patterns
        self._fitted = Fitted(model, conventions or Conventions())

    def paraphrase(
        self, texts: Iterable[str], patterns: Sequence[int | str] | None = None, **options: Any
    ) -> list[list[str]]:
        """For each text, a string from each pattern.

        A model with a meaning check leaves out those that fail it; any other gives all, and empty
        strings for a blank text. `patterns` holds names, or numbers from 1, and defaults to all.
        `options` are the decoding keys of docs/settings.md, such as `beam=10` or `distinct=False`.
        """
        return [rewrites.paraphrases for rewrites in self.stream(texts, patterns, **options)]

    def stream(
        self,
        texts: Iterable[str],
        patterns: Sequence[int | str] | None = None,
        *,
        chunk: int | None = None,
        name: str = "texts",
        **options: Any,
    ) -> Iterator[Rewrites]:
        """As `paraphrase`, but lazily, `chunk` texts at a time, and with scores and flags.

        An error calls the input `name`, and comes after the results of all the texts before it.
        """
        if isinstance(texts, str):
            raise DpageError("expected a list of texts, not one string: put it in a list")
        settings = checked(Rewriting, FOR_USERS | options, "decoding")
        numbers = self.numbers(patterns)
        rewrite = self._checked if self.check and settings.distinct else self._one_from_each
        return (
            rewrites
            for batch in self._chunks(
                texts, chunk or (CHECKED_CHUNK if self.check else CHUNK), name
            )
            for rewrites in rewrite(batch, numbers, settings)
        )

    def numbers(self, patterns: Sequence[int | str] | None) -> list[int]:
        """Of the patterns that were asked for by number or by name."""
        known: dict[int | str, int] = {number: number for number in range(1, self.patterns + 1)}
        known |= {name: number for number, name in enumerate(self.names, 1)}
        asked = list(range(1, self.patterns + 1) if patterns is None else patterns)
        if not asked or any(pattern not in known for pattern in asked):
            names = f", or {', '.join(self.names)}" if self.names else ""
            raise DpageError(f"patterns must be among 1 to {self.patterns}{names}, not {asked}")
        return [known[pattern] for pattern in asked]

    def _decoders(self, numbers: list[int]) -> list[int]:
        # Seq2Seq has one decoder, so its K outputs are the best K of that one's beam.
        return [0 if self.model.settings.model == "seq2seq" else number - 1 for number in numbers]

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

    def _checked(
        self, batch: list[str], numbers: list[int], settings: Rewriting
    ) -> Iterator[Rewrites]:
        assert self.check
        texts = list(dict.fromkeys(text.strip() for text in batch if any(map(str.isalpha, text))))
        found = checked_outputs(self._fitted, self.check, texts, self._decoders(numbers), settings)
        results = dict(zip(texts, found, strict=True))
        for text in batch:
            result = results.get(text.strip(), "it has no words to reword")
            if isinstance(result, str):
                yield Rewrites(text, [], [], [], [], [], result)
                continue
            places, paraphrases, scores, meaning = map(list, zip(*result, strict=True))
            patterns = [numbers[place] for place in places]
            yield Rewrites(text, paraphrases, scores, [False] * len(places), patterns, meaning)

    def _one_from_each(
        self, batch: list[str], numbers: list[int], settings: Rewriting
    ) -> Iterator[Rewrites]:
        texts, decoders = [text.strip() for text in batch if text.strip()], self._decoders(numbers)
        unflagged = [False] * len(decoders)
        if settings.distinct:
            results = iter(distinct_outputs(self._fitted, texts, decoders, settings))
        else:
            ranks = [decoders[:place].count(decoder) for place, decoder in enumerate(decoders)]
            unique = list(dict.fromkeys(decoders))
            picks = [(unique.index(d), rank) for d, rank in zip(decoders, ranks, strict=True)]
            results = (
                ([lists[d][min(rank, len(lists[d]) - 1)] for d, rank in picks], unflagged)
                for lists in self._fitted.candidates(texts, unique, settings, max(ranks) + 1)
            )
        blank = [Candidate("", 0.0)] * len(decoders), unflagged
        for text in batch:
            outputs, repeated = next(results) if text.strip() else blank
            paraphrases, scores = zip(*outputs, strict=True)
            rewrites = Rewrites(text, list(paraphrases), list(scores), list(repeated))
            if self.check and not text.strip():
                rewrites = Rewrites(text, [], [], [], [], [], "it has no words to reword")
            elif self.check:  # nothing is left out, but a record keeps its shape
                verdicts = self.check([(text.strip(), output) for output in paraphrases])
                rewrites = replace(rewrites, patterns=numbers, meaning=[v.score for v in verdicts])
            yield rewrites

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
        return record | ({"repeated": rewrites.repeated} if any(rewrites.repeated) else {})
