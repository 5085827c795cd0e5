"""Score one system: some of the outputs of one search, or the sources themselves."""

import json
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from dpage import metrics
from dpage.data.prepare import read_items
from dpage.errors import DpageError
from dpage.files import write_json
from dpage.metrics.meaning import meaning_kept

SAMPLES = 100
MEANING_ITEMS = 500  # an embedding model is slow, and the test items are in random order

Picks = list[tuple[int, int]]


def run(
    out: Path,
    picks: Picks,
    rival_picks: Picks,
    tokenize: str,
    resamples: int,
    confuse: bool,
    meaning: str | None,
    data: str,
    outputs: str | None = None,
    rival: str | None = None,
    edit: str | None = None,
    added: object = None,
    alone: str | None = None,
    alone_picks: Picks | None = None,
) -> None:
    """`added` names the metrics with files of their own, so that listing one makes a new job."""
    sources, references = read_items(Path(data), "test")
    rows, flagged = _read(outputs, picks) if outputs else ([[s] * len(picks) for s in sources], 0)
    if edit:
        rows = resolve_name(edit)(sources, rows)
        if [len(row) for row in rows] != [len(picks)] * len(sources):
            raise DpageError(f"{edit} should return {len(picks)} outputs for each source")
    options: dict[str, Any] = {"tokenize": tokenize, "resamples": resamples}
    scores = metrics.score(sources, rows, references, **options)
    scores["flagged"] = flagged / (len(rows) * len(picks))
    if alone and alone_picks:
        apart, _ = _read(alone, alone_picks)
        scores["agreement"] = metrics.agreement(
            resolve_name(edit)(sources, apart) if edit else apart
        )
    if confuse:
        scores["confusion"] = metrics.confusion(rows, references)
        scores["recovered"] = metrics.recovered(scores["confusion"])
    if rival and resamples:
        theirs, _ = _read(rival, rival_picks)
        scores["versus"] = metrics.paired_difference(sources, rows, theirs, references, **options)
    if meaning:
        scores["meaning"] = meaning_kept(sources[:MEANING_ITEMS], rows[:MEANING_ITEMS], meaning)
    samples = [
        {"source": source, "paraphrases": row, "references": targets}
        for source, row, targets in zip(sources[:SAMPLES], rows, references, strict=False)
    ]
    write_json(out / "scores.json", {"metrics": scores, "samples": samples})


def _read(folder: str, picks: Picks) -> tuple[list[list[str]], int]:
    rows, flagged = [], 0
    with Path(folder, "outputs.jsonl").open("rb") as file:
        for record in map(json.loads, file):
            rows.append([record["lists"][decoder][rank] for decoder, rank in picks])
            flagged += record["flagged"]
    return rows, flagged
