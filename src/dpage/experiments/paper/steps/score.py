"""Score one system: some of the outputs of one search, or the sources themselves."""

import json
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from dpage import metrics
from dpage.data.prepare import read_items
from dpage.errors import DpageError
from dpage.files import write_json
from dpage.metrics.bertscore import bertscore as measure_bertscore
from dpage.metrics.meaning import meaning_kept

SAMPLES = 100
MEANING_ITEMS = 500  # an embedding model is slow, so it sees only the first test items

Picks = list[tuple[int, int]]  # each output's decoder, and its rank in that decoder's list
Rows = list[list[str]]


def pick_outputs(
    out: Path, pairs: Path, picks: Picks, edit: str | None = None, outputs: Path | None = None
) -> None:
    """Write the outputs that `score` would measure, for a rule of the user's."""
    sources, references = read_items(pairs, "test")
    rows, _ = _system(sources, outputs, picks, edit)
    with (out / "outputs.jsonl").open("w", encoding="utf-8") as file:
        file.writelines(f"{json.dumps(one)}\n" for one in _records(sources, rows, references))


def score(
    out: Path,
    pairs: Path,
    picks: Picks,
    tokenize: str = "none",
    resamples: int = 0,
    outputs: Path | None = None,
    edit: str | None = None,
    alone: Path | None = None,
    alone_picks: Picks | None = None,
    rival: Path | None = None,
    rival_picks: Picks | None = None,
    confusion: bool = False,
    meaning: str | None = None,
    added: object = None,
    standard: bool = False,
) -> None:
    """`added` names the metrics with files of their own, so that listing one makes a new job."""
    sources, references = read_items(pairs, "test")
    rows, flagged = _system(sources, outputs, picks, edit)
    options: dict[str, Any] = {"tokenize": tokenize, "resamples": resamples}
    scores = metrics.score(sources, rows, references, standard=standard, **options)
    scores["flagged"] = flagged / (len(rows) * len(picks))
    if alone and alone_picks:
        scores["agreement"] = metrics.agreement(_system(sources, alone, alone_picks, edit)[0])
    if confusion:
        scores["confusion"] = metrics.confusion(rows, references)
        scores["recovered"] = metrics.recovered(scores["confusion"])
    if rival and rival_picks and resamples:
        theirs, _ = _system(sources, rival, rival_picks, None)
        scores["versus"] = metrics.paired_difference(sources, rows, theirs, references, **options)
    if meaning:
        scores["meaning"] = meaning_kept(sources[:MEANING_ITEMS], rows[:MEANING_ITEMS], meaning)
    samples = list(islice(_records(sources, rows, references), SAMPLES))
    write_json(out / "scores.json", {"metrics": scores, "samples": samples})


def bertscore(
    out: Path,
    pairs: Path,
    picks: Picks,
    encoder: str,
    outputs: Path | None = None,
    edit: str | None = None,
) -> None:
    """A job of its own, since it is slow and gains from a GPU."""
    sources, references = read_items(pairs, "test")
    rows, _ = _system(sources, outputs, picks, edit)
    write_json(out / "bertscore.json", measure_bertscore(rows, references, encoder))


def paired_test(
    out: Path,
    pairs: Path,
    picks: Picks,
    rival_picks: Picks,
    tokenize: str = "none",
    resamples: int = 1000,
    outputs: Path | None = None,
    edit: str | None = None,
    rival: Path | None = None,
    rival_edit: str | None = None,
) -> None:
    sources, references = read_items(pairs, "test")
    ours, _ = _system(sources, outputs, picks, edit)
    theirs, _ = _system(sources, rival, rival_picks, rival_edit)
    differences = metrics.paired_difference(
        sources, ours, theirs, references, tokenize=tokenize, resamples=resamples, standard=True
    )
    write_json(out / "paired.json", {"differences": differences})


def _system(
    sources: list[str], decoded: Path | None, picks: Picks, edit: str | None
) -> tuple[Rows, int]:
    """A system's outputs for each source, and how many of them the search flagged as repeats."""
    rows, flagged = [], 0
    if decoded:
        with (decoded / "outputs.jsonl").open("rb") as file:
            for record in map(json.loads, file):
                rows.append([record["lists"][decoder][rank] for decoder, rank in picks])
                flagged += record["flagged"]
    else:
        rows = [[source] * len(picks) for source in sources]
    if edit:
        rows = resolve_name(edit)(sources, rows)
        if [len(row) for row in rows] != [len(picks)] * len(sources):
            raise DpageError(f"{edit} should return {len(picks)} outputs for each source")
    return rows, flagged


def _records(sources: list[str], rows: Rows, references: Rows) -> Iterator[dict[str, Any]]:
    for source, row, targets in zip(sources, rows, references, strict=True):
        yield {"source": source, "paraphrases": row, "references": targets}
