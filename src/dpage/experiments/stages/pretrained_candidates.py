"""Search for the test sources' candidates, with all the help that `dpage paraphrase` gives."""

import json
import random
from collections import Counter
from pathlib import Path
from typing import Any

from dpage.config.corpus import PairFile
from dpage.config.rewriting import Decoding, Rewriting
from dpage.data.pairs import read_pairs
from dpage.experiments.pretrained.settings import OUTPUTS
from dpage.experiments.stages.english_outputs import Remembered
from dpage.files import write_json
from dpage.models.base import Generator
from dpage.models.layout import HISTORY
from dpage.models.store import Stored, generator, read_model
from dpage.rewriting.meaning.check import MeaningCheck
from dpage.rewriting.normalised import NormalisedGenerator
from dpage.rewriting.paraphraser import Paraphraser
from dpage.rewriting.rewriter import Rewriter

CANDIDATES = "candidates.json"


def run(out: Path, path: str, sources: int | None, model: str, options: dict[str, Any]) -> None:
    """For the first so many sources of a seeded shuffle, or else for all."""
    references: dict[str, list[str]] = {}
    for source, target in read_pairs(PairFile(path=path), Counter()):
        references.setdefault(source, []).append(target)
    texts = random.Random(1).sample(list(references), len(references))[:sources]

    stored, search = read_model(Path(model, "model")), Decoding(**options)
    network, alone = _generator(stored, search), None
    if stored.settings.model == "dpage":
        network = Remembered(network)
        unchecked = Paraphraser(network, stored.conventions)
        alone = unchecked.paraphrase(texts, distinct=False, beam=search.beam)
    # Texts stay whole, as they were in training, and are not cut into sentences.
    asked = Rewriting(distinct=True, documents=False)
    numbers = list(range(1, OUTPUTS + 1))
    product = Rewriter(
        NormalisedGenerator(network, stored.conventions), MeaningCheck(), numbers, asked, False, False
    )
    unique = sorted(set(product.decoders))
    lists = product.model.candidates(texts, unique, search, search.beam * OUTPUTS // len(unique))

    history = json.loads((stored.folder / HISTORY).read_bytes())
    found = {"sources": texts, "references": [references[text] for text in texts]}
    facts = {"pairs": history["pairs"], "steps": history["steps"], "beam": search.beam}
    write_json(
        out / CANDIDATES,
        found | facts | {"decoders": product.decoders, "lists": lists, "alone": alone},
    )


def _generator(stored: Stored, search: Decoding) -> Generator:
    if search.search != "diverse":
        return generator(stored, None)
    from dpage.experiments.pretrained.diverse_beam import DiverseBeam  # only this needs torch

    return DiverseBeam(stored)
