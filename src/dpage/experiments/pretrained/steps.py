"""The stages that train the compared models, search them, and write the tables."""

import json
import random
from collections import Counter
from pathlib import Path
from typing import Any

from dpage.config.corpus import PairFile
from dpage.config.rewriting import Decoding, Rewriting
from dpage.data.pairs import read_pairs
from dpage.experiments.pretrained.choice import CANDIDATES, CHOSEN
from dpage.experiments.pretrained.settings import OUTPUTS
from dpage.experiments.pretrained.tables import System, compared, whole_test
from dpage.experiments.product import CachedGenerator
from dpage.experiments.tables.files import write_tables
from dpage.files import write_json
from dpage.models.base import Generator
from dpage.models.layout import HISTORY
from dpage.models.store import Stored, generator, read_model
from dpage.rewriting.meaning.check import MeaningCheck
from dpage.rewriting.normalised import NormalisedGenerator
from dpage.rewriting.paraphraser import Paraphraser
from dpage.rewriting.rewriter import Rewriter
from dpage.training.from_file import train_on_file


def train(out: Path, path: str, pairs: int, held_out: int, settings: dict[str, Any]) -> None:
    """Train on some of a file's pairs, as `dpage train` would. Every model gets the same ones."""
    file = PairFile(path=path, train=pairs, valid=held_out, test=1)
    train_on_file(file, out / "model", settings, overwrite=False)


def search(out: Path, path: str, sources: int | None, model: Path, options: dict[str, Any]) -> None:
    """Search for the test sources' candidates, with all the help that `dpage paraphrase` gives.

    For the first so many sources of a seeded shuffle, or else for all.
    """
    references: dict[str, list[str]] = {}
    for source, target in read_pairs(PairFile(path=path), Counter()):
        references.setdefault(source, []).append(target)
    texts = random.Random(1).sample(list(references), len(references))[:sources]

    stored, decoding = read_model(model / "model"), Decoding(**options)
    network, alone = _generator(stored, decoding), None
    if stored.settings.model == "dpage":
        network = CachedGenerator(network)
        unchecked = Paraphraser(network, stored.conventions)
        alone = unchecked.paraphrase(texts, distinct=False, beam=decoding.beam)
    # Texts stay whole, as they were in training, and are not cut into sentences.
    asked = Rewriting(distinct=True, documents=False)
    numbers = list(range(1, OUTPUTS + 1))
    product = Rewriter(
        NormalisedGenerator(network, stored.conventions),
        MeaningCheck(),
        numbers,
        asked,
        False,
        False,
    )
    unique = sorted(set(product.decoders))
    lists = product.model.candidates(
        texts, unique, decoding, decoding.beam * OUTPUTS // len(unique)
    )

    history = json.loads((stored.folder / HISTORY).read_bytes())
    found = {"sources": texts, "references": [references[text] for text in texts]}
    facts = {"pairs": history["pairs"], "steps": history["steps"], "beam": decoding.beam}
    write_json(
        out / CANDIDATES,
        found | facts | {"decoders": product.decoders, "lists": lists, "alone": alone},
    )


def _generator(stored: Stored, decoding: Decoding) -> Generator:
    if decoding.search != "diverse":
        return generator(stored, None)
    from dpage.experiments.pretrained.diverse_beam import DiverseBeam  # only this needs torch

    return DiverseBeam(stored)


def report(out: Path, outputs: Path) -> None:
    """Score the outputs of `pretrained`. Its tables hold no text of the corpus."""
    written = json.loads((outputs / CHOSEN).read_bytes())
    systems = {name: System(**record) for name, record in written["systems"].items()}
    tables = {"systems": compared(systems), "whole_test": whole_test(System(**written["whole"]))}
    write_tables(tables, out, "pretrained")
