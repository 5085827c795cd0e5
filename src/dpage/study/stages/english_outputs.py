"""Rewrite the ready model's test texts: as a user would, and with each pattern asked alone."""

from pathlib import Path
from typing import Any

from tqdm import tqdm

from dpage.api import load
from dpage.english.corpus import rows
from dpage.files import write_json
from dpage.meaning.check import MeaningCheck


def run(out: Path, folder: str, model: str, judge: str, options: dict[str, Any]) -> None:
    paraphraser = load(Path(model, "model"))
    paraphraser.check = MeaningCheck(Path(judge, "judge"))
    kinds, sources = zip(*rows(Path(folder, "test.tsv")), strict=True)
    given = list(
        map(paraphraser.record, paraphraser.stream(tqdm(sources, disable=None), **options))
    )
    alone = paraphraser.paraphrase(tqdm(sources, disable=None), distinct=False)
    records = [
        record | {"kind": kind, "alone": own}
        for record, kind, own in zip(given, kinds, alone, strict=True)
    ]
    write_json(out / "outputs.json", {"names": paraphraser.names, "records": records})
