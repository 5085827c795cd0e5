"""Rewrite the ready model's test texts: as a user would, and with each pattern asked alone."""

from pathlib import Path
from typing import Any

from tqdm import tqdm

from dpage.english.corpus import rows
from dpage.files import write_json
from dpage.meaning.check import MeaningCheck
from dpage.rewriting.paraphraser import Paraphraser
from dpage.store import generator, read_model


def run(out: Path, folder: str, model: str, judge: str, options: dict[str, Any]) -> None:
    """`options` are those of the product's defaults on which the outputs most depend."""
    stored, check = read_model(Path(model, "model")), MeaningCheck(Path(judge, "judge"))
    english = Paraphraser(
        generator(stored, None), stored.conventions, check, stored.names, english_only=True
    )
    kinds, sources = zip(*rows(Path(folder, "test.tsv")), strict=True)
    given = list(map(english.record, english.stream(tqdm(sources, disable=None), **options)))
    alone = english.paraphrase(tqdm(sources, disable=None), distinct=False)
    records = [
        record | {"kind": kind, "alone": own or [record["source"]] * english.patterns}
        for record, kind, own in zip(given, kinds, alone, strict=True)
    ]
    write_json(out / "outputs.json", {"names": english.names, "records": records})
