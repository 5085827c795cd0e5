"""The stages that score the ready model."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from tqdm import tqdm

from dpage.experiments.english.corpus import TEST, rows
from dpage.experiments.english.scores import Outputs, Readings, to_read
from dpage.experiments.english.tables import by_kind, by_pattern, of_prose, with_spans
from dpage.experiments.product import CachedGenerator
from dpage.experiments.tables.files import write_tables
from dpage.files import write_bytes, write_json
from dpage.models.store import READY, generator, read_model
from dpage.rewriting.meaning.check import MeaningCheck
from dpage.rewriting.paraphraser import Paraphraser


def rewrite(
    out: Path,
    folder: str,
    texts: str,
    model: Path | None,
    judge: Path | None,
    options: dict[str, Any],
) -> None:
    """Rewrite the ready model's test texts: as a user would, and with each pattern asked alone.

    `options` holds the product's defaults, so that a change to one makes a new job.
    `model` and `judge` are the jobs that trained them; None stands for the package's.
    """
    stored = read_model(model / "model" if model else READY)
    check = MeaningCheck(judge / "judge" if judge else None)
    english = Paraphraser(
        CachedGenerator(generator(stored, None)),
        stored.conventions,
        check,
        stored.names,
        english_only=True,
    )
    lines = list(rows(Path(folder, texts)))
    sources = [source for _, source, *_ in lines]
    given = english.stream(tqdm(sources, disable=None))
    records = [
        english.record(one) | {"kind": kind} | ({"spans": spans[0].split(" | ")} if spans else {})
        for one, (kind, _, *spans) in zip(given, lines, strict=True)
    ]
    if texts == TEST:
        alone = english.paraphrase(tqdm(sources, disable=None), distinct=False)
        for record, own in zip(records, alone, strict=True):
            record["alone"] = own or [record["source"]] * english.patterns
    write_json(out / "outputs.json", {"names": english.names, "records": records})


def report(
    out: Path, folder: str, outputs: Path, spans: Path, prose: Path, target: str, base: str
) -> None:
    """Write the ready model's scores, and the rewrites that a reader has yet to label."""
    test, protected, paragraphs = (
        Outputs(**json.loads((job / "outputs.json").read_bytes()))
        for job in (outputs, spans, prose)
    )
    readings = Readings.of(Path(folder))
    tables = {
        "kinds": by_kind(test, readings, base),
        "patterns": by_pattern(test, readings),
        "spans": with_spans(protected, readings),
        "prose": of_prose(paragraphs),
    }
    write_tables(tables, out, target)
    records = [*test.records, *protected.records, *paragraphs.records]
    _write_lines(out / "outputs.jsonl", records)
    _write_lines(out / "unread.jsonl", to_read(readings, test, protected))


def _write_lines(path: Path, records: Iterable[object]) -> None:
    write_bytes(path, "".join(f"{json.dumps(r, ensure_ascii=False)}\n" for r in records).encode())
