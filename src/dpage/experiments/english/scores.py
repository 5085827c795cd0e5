"""What the ready model wrote for its test texts, and what blind readers made of it."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple, Self

from sacrebleu.metrics.bleu import BLEU

from dpage.experiments.english.corpus import USABLE, rows

ALL = "all"
LABELS, GUESSES = "read.tsv", "guessed.tsv"


class Rewrite(NamedTuple):
    source: str
    text: str
    kind: str  # of the source
    pattern: str

    @property
    def key(self) -> str:
        """Readings are stored by checksum, since the texts may be other people's."""
        return hashlib.sha256(f"{self.source}\t{self.text}".encode()).hexdigest()[:16]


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
        """Each kind of text and then all, with its records and its given rewrites."""
        given = self.given()
        for kind in [*dict.fromkeys(record["kind"] for record in self.records), ALL]:
            records = [record for record in self.records if kind in (ALL, record["kind"])]
            yield kind, records, [one for one in given if kind in (ALL, one.kind)]


@dataclass(frozen=True)
class Readings:
    labels: dict[str, str]  # by rubric.md
    guesses: dict[str, str]  # at the pattern's name

    @classmethod
    def of(cls, folder: Path) -> Self:
        labels, guesses = (
            {key: answer for key, answer in rows(folder / name)} for name in (LABELS, GUESSES)
        )
        return cls(labels, guesses)

    def labelled(self, rewrites: Sequence[Rewrite], label: str) -> int | None:
        """How many have it. None unless all have been read, since a part could flatter them."""
        labels = [self.labels.get(one.key) for one in rewrites]
        return labels.count(label) if all(labels) else None

    def usable(self, rewrites: Sequence[Rewrite]) -> float | None:
        count = self.labelled(rewrites, USABLE)
        return count / len(rewrites) if rewrites and count is not None else None

    def recognised(self, rewrites: Sequence[Rewrite]) -> float | None:
        guesses = [(self.guesses.get(one.key), one.pattern) for one in rewrites]
        if not guesses or not all(guess for guess, _ in guesses):
            return None
        return fmean(guess == pattern for guess, pattern in guesses)


def to_read(readings: Readings, test: Outputs, *others: Outputs) -> Iterator[dict[str, str]]:
    """What has yet to be labelled or guessed, in an order that gives nothing away."""
    every = [*test.alone(), *(one for outputs in (test, *others) for one in outputs.given())]
    for file, known, rewrites in (
        (LABELS, readings.labels, every),
        (GUESSES, readings.guesses, test.given()),
    ):
        for key, one in sorted({one.key: one for one in rewrites if one.key not in known}.items()):
            yield {"file": file, "key": key, "source": one.source, "rewrite": one.text}


def bleu(pairs: Sequence[tuple[str, str]]) -> float | None:
    """sacrebleu's, from 0 to 100, of the first texts against the second."""
    if not pairs:
        return None
    outputs, references = zip(*pairs, strict=True)
    return float(BLEU().corpus_score(outputs, [references]).score)
