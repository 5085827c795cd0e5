"""Rewrite the ready model's test texts: as a user would, and with each pattern asked alone."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tqdm import tqdm

from dpage.config.rewriting import Decoding
from dpage.experiments.english.corpus import TEST, rows
from dpage.files import write_json
from dpage.models.base import Lists
from dpage.models.store import READY, generator, read_model
from dpage.rewriting.meaning.check import MeaningCheck
from dpage.rewriting.paraphraser import Paraphraser
from dpage.rewriting.wrapper import Wrapper


@dataclass(frozen=True)
class Remembered(Wrapper):
    """Searches each text once, since a pattern's own best output is the first of its beam."""

    found: dict[str, Lists] = field(default_factory=dict)

    def candidates(
        self, texts: Sequence[str], decoders: Sequence[int], settings: Decoding, best: int
    ) -> list[Lists]:
        new = [text for text in texts if text not in self.found]
        beams = self.model.candidates(new, decoders, settings, settings.beam)
        self.found.update(zip(new, beams, strict=True))
        return [[own[:best] for own in self.found[text]] for text in texts]


def run(
    out: Path,
    folder: str,
    texts: str,
    model: str | None,
    judge: str | None,
    options: dict[str, Any],
) -> None:
    """`options` are those of the product's defaults on which the outputs most depend.

    `model` and `judge` are the jobs that trained them; None stands for the package's.
    """
    stored = read_model(Path(model, "model") if model else READY)
    check = MeaningCheck(Path(judge, "judge") if judge else None)
    english = Paraphraser(
        Remembered(generator(stored, None)),
        stored.conventions,
        check,
        stored.names,
        english_only=True,
    )
    lines = list(rows(Path(folder, texts)))
    sources = [source for _, source, *_ in lines]
    given = english.stream(tqdm(sources, disable=None), **options)
    records = [
        english.record(one) | {"kind": kind} | ({"spans": spans[0].split(" | ")} if spans else {})
        for one, (kind, _, *spans) in zip(given, lines, strict=True)
    ]
    if texts == TEST:
        alone = english.paraphrase(tqdm(sources, disable=None), distinct=False)
        for record, own in zip(records, alone, strict=True):
            record["alone"] = own or [record["source"]] * english.patterns
    write_json(out / "outputs.json", {"names": english.names, "records": records})
