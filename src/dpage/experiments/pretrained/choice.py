"""Check each system's candidates, and choose among all at once, whatever a pattern is named."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

from dpage.config.rewriting import Rewriting
from dpage.files import write_json
from dpage.models.base import Candidate, Generator, Lists
from dpage.rewriting.checked import checked_outputs
from dpage.rewriting.meaning.check import MeaningCheck, Pair, Verdict
from dpage.text.words import wording

CANDIDATES, CHOSEN = "candidates.json", "outputs.json"


@dataclass(frozen=True)
class StoredCandidates:
    """Stands in for the model that found these candidates. It offers all of them at once."""

    lists: dict[str, Lists]

    def candidates(self, texts: Sequence[str], decoders: Sequence[int], *_: object) -> list[Lists]:
        return [[self.lists[text][decoder] for decoder in decoders] for text in texts]


class CachedCheck(MeaningCheck):
    """Judges a candidate once, however many systems offer it."""

    def __init__(self) -> None:
        super().__init__()
        self.verdicts: dict[Pair, Verdict] = {}

    def __call__(self, pairs: Sequence[Pair]) -> list[Verdict]:
        new = [pair for pair in pairs if pair not in self.verdicts]
        self.verdicts.update(zip(new, super().__call__(new), strict=True))
        return [self.verdicts[pair] for pair in pairs]


class NoCheck(MeaningCheck):
    """At a `min_meaning` of 0 no verdict changes the choice."""

    def __call__(self, pairs: Sequence[Pair]) -> list[Verdict]:
        return [Verdict(1.0)] * len(pairs)


def choose(
    out: Path, systems: list[str], searches: list[Path], whole: Path, min_meaning: float
) -> None:
    """`searches` has the candidates of each of `systems`, and `whole` those of the whole test."""
    check = CachedCheck()
    chosen = (_chosen(folder, check, min_meaning) for folder in searches)
    by_name = dict(zip(systems, chosen, strict=True))
    write_json(out / CHOSEN, {"systems": by_name, "whole": _chosen(whole, NoCheck(), 0)})


def _chosen(folder: Path, check: MeaningCheck, min_meaning: float) -> dict[str, Any]:
    """The search's record, with `given` and `filled` in place of its candidates."""
    record: dict[str, Any] = json.loads((folder / CANDIDATES).read_bytes())
    sources, decoders = record["sources"], record.pop("decoders")
    lists = {
        source: [[Candidate(*one) for one in own] for own in row]
        for source, row in zip(sources, record.pop("lists"), strict=True)
    }
    settings = Rewriting(beam=record["beam"], min_meaning=min_meaning)
    results = checked_outputs(
        cast(Generator, StoredCandidates(lists)), check, sources, decoders, settings
    )
    record["given"], record["filled"] = [], []
    for source, result in zip(sources, results, strict=True):
        texts = {} if isinstance(result, str) else {one.place: one.text for one in result}
        given = [texts.get(place) for place in range(len(decoders))]
        record["given"].append(given)
        record["filled"].append(filled(source, given, lists[source]))
    return record


def filled(source: str, given: list[str | None], lists: Lists) -> list[str]:
    """Each gap gets the likeliest wording not yet given, sound or not, and else the source.

    So a system gains nothing by leaving out hard sources, or by repeating its best output.
    """
    seen = {(), *(wording(text) for text in (source, *given) if text)}
    spare: dict[tuple[str, ...], str] = {}
    for text, _ in sorted((one for own in lists for one in own), key=lambda one: -one.score):
        spare.setdefault(wording(text), text)
    unused = (text for own, text in spare.items() if own not in seen)
    return [text or next(unused, source) for text in given]
