"""What the ready model wrote for its test texts, and what blind readers made of a sample of it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Any, NamedTuple, Self

from sacrebleu.metrics.bleu import BLEU

from dpage.experiments.english.corpus import USABLE, rows

ALL = "all"
SAMPLE = 200
LABELS, GUESSES = "read.tsv", "guessed.tsv"


class Rewrite(NamedTuple):
    source: str
    text: str
    kind: str  # of the source
    pattern: str


@dataclass(frozen=True)
class Outputs:
    names: list[str]
    records: list[dict[str, Any]]  # as `dpage paraphrase` prints them, with `kind` and the like

    def given(self) -> list[Rewrite]:
        return [
            Rewrite(record["source"], text, record["kind"], name)
            for record in self.records
            for text, name in zip(record["paraphrases"], record["names"], strict=True)
        ]

    def alone(self) -> list[Rewrite]:
        """Each pattern's own best output, with no check or choice."""
        return [
            Rewrite(record["source"], text, record["kind"], name)
            for record in self.records
            if "alone" in record
            for text, name in zip(record["alone"], self.names, strict=True)
        ]

    def by_kind(self) -> Iterator[tuple[str, list[dict[str, Any]], list[Rewrite]]]:
        """Each kind of text and then all, with its records and its part of the sample to read."""
        for kind in [*dict.fromkeys(record["kind"] for record in self.records), ALL]:
            records = [record for record in self.records if kind in (ALL, record["kind"])]
            yield kind, records, [one for one in self.samples[0] if kind in (ALL, one.kind)]

    @cached_property
    def samples(self) -> tuple[list[Rewrite], list[Rewrite]]:
        """Those to be read, of the given rewrites and of the patterns' own."""
        given, alone = self.given(), self.alone()
        return _drawn(given), _drawn(alone)


def _drawn(rewrites: list[Rewrite]) -> list[Rewrite]:
    return Random(0).sample(rewrites, min(SAMPLE, len(rewrites)))


@dataclass(frozen=True)
class Readings:
    labels: dict[tuple[str, str], str]  # by rubric.md
    guesses: dict[tuple[str, str], str]  # at the pattern's name

    @classmethod
    def of(cls, folder: Path) -> Self:
        labels, guesses = (
            {(source, text): answer for source, text, answer in rows(folder / name)}
            for name in (LABELS, GUESSES)
        )
        return cls(labels, guesses)

    def usable(self, sample: Sequence[Rewrite]) -> float | None:
        """None unless all have been read, since a part of a sample could flatter it."""
        labels = [self.labels.get(one[:2]) for one in sample]
        return fmean(label == USABLE for label in labels) if labels and all(labels) else None

    def recognised(self, sample: Sequence[Rewrite]) -> float | None:
        guesses = [(self.guesses.get(one[:2]), one.pattern) for one in sample]
        if not guesses or not all(guess for guess, _ in guesses):
            return None
        return fmean(guess == pattern for guess, pattern in guesses)


def to_read(readings: Readings, test: Outputs, protected: Outputs) -> Iterator[dict[str, str]]:
    """What has yet to be labelled or guessed, in an order that gives nothing away."""
    given, alone = test.samples
    for file, known, sample in (
        (LABELS, readings.labels, given + alone + protected.samples[0]),
        (GUESSES, readings.guesses, given),
    ):
        for source, text in sorted({one[:2] for one in sample} - known.keys()):
            yield {"file": file, "source": source, "rewrite": text}


def bleu(pairs: Sequence[tuple[str, str]]) -> float | None:
    """sacrebleu's, from 0 to 100, of the first texts against the second."""
    if not pairs:
        return None
    outputs, references = zip(*pairs, strict=True)
    return float(BLEU().corpus_score(outputs, [references]).score)
