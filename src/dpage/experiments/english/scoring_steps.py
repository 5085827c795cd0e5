"""The stages that score the ready model."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from dpage.experiments.english.corpus import rows
from dpage.experiments.english.scores import Outputs, Readings, to_read
from dpage.experiments.english.tables import by_kind, by_pattern, of_prose, reversals, with_spans
from dpage.experiments.product import CachedGenerator, Records, in_parts
from dpage.experiments.tables.files import write_tables
from dpage.files import write_bytes, write_json
from dpage.models.store import READY, generator, read_model
from dpage.rewriting.checked import NARROW_BEAM
from dpage.rewriting.meaning.check import MeaningCheck
from dpage.rewriting.paraphraser import Paraphraser


def rewrite(
    out: Path,
    texts: str,
    alone: bool,
    model: Path | None,
    judge: Path | None,
    options: dict[str, Any],
) -> None:
    """Rewrite a file of test texts as a user would, and if `alone`, also with no check.

    `options` holds the product's defaults, so that a change to one makes a new job.
    `model` and `judge` are the jobs that trained them; None stands for the package's.
    """
    stored = read_model(model / "model" if model else READY)
    check = MeaningCheck(judge / "judge" if judge else None)
    network = CachedGenerator(generator(stored, None))
    english = Paraphraser(network, stored.conventions, check, stored.names, english_only=True)
    unchecked = Paraphraser(network, stored.conventions)

    def rewritten(sources: list[str]) -> Records:
        records = [english.record(one) for one in english.stream(sources)]
        if alone:
            firsts = unchecked.paraphrase(sources, distinct=False, beam=NARROW_BEAM)
            for record, own in zip(records, firsts, strict=True):
                record["alone"] = own
        return records

    lines = list(rows(Path(texts)))
    records = in_parts(out, [source for _, source, *_ in lines], rewritten)
    for record, (kind, _, *spans) in zip(records, lines, strict=True):
        record |= {"kind": kind} | ({"spans": spans[0].split(" | ")} if spans else {})
    write_json(out / "outputs.json", {"names": english.names, "records": records})


def report(
    out: Path,
    folder: str,
    outputs: Path,
    tempting: Path,
    spans: Path,
    prose: Path,
    target: str,
    base: str,
) -> None:
    """Write the ready model's scores, and the rewrites that a reader has yet to label."""
    test, tempted, protected, paragraphs = (
        Outputs(**json.loads((job / "outputs.json").read_bytes()))
        for job in (outputs, tempting, spans, prose)
    )
    readings = Readings.of(Path(folder))
    tables = {
        "kinds": by_kind(test, readings, base),
        "patterns": by_pattern(test, readings),
        "tempting": reversals(tempted, readings),
        "spans": with_spans(protected, readings),
        "prose": of_prose(paragraphs),
    }
    write_tables(tables, out, target)
    records = [*test.records, *tempted.records, *protected.records, *paragraphs.records]
    _write_lines(out / "outputs.jsonl", records)
    _write_lines(out / "unread.jsonl", to_read(readings, test, tempted, protected))


def _write_lines(path: Path, records: Iterable[object]) -> None:
    write_bytes(path, "".join(f"{json.dumps(r, ensure_ascii=False)}\n" for r in records).encode())
