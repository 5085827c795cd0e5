"""What the experiments that rewrite as a user would have in common."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tqdm import tqdm

from dpage.config.rewriting import FOR_USERS, Decoding, Rewriting
from dpage.experiments.manifests import fingerprint
from dpage.files import write_json
from dpage.models.base import Candidate, Lists
from dpage.rewriting import checked
from dpage.rewriting.paraphraser import PRETRAINED_CHUNK
from dpage.rewriting.wrapper import Wrapper

Records = list[dict[str, Any]]


def choice_settings() -> dict[str, object]:
    """For a fingerprint: the defaults and weights by which a rewrite is chosen."""
    weights = {name: value for name, value in vars(checked).items() if name.isupper()}
    return Rewriting.model_validate(FOR_USERS).model_dump(mode="json") | weights


def in_parts(out: Path, texts: list[str], rewrite: Callable[[list[str]], Records]) -> Records:
    """A record of each text. Each part is saved in the job's folder, so a stop loses only one."""
    records: Records = []
    for start in tqdm(range(0, len(texts), PRETRAINED_CHUNK), "rewriting", unit="part"):
        part = texts[start : start + PRETRAINED_CHUNK]
        saved = out / f".{fingerprint(part)}.json"  # the dot keeps it out of the finished job
        if not saved.exists():
            write_json(saved, rewrite(part))
        records += json.loads(saved.read_bytes())
    return records


@dataclass(frozen=True)
class CachedGenerator(Wrapper):
    """Makes no search twice, since a pattern's own best output is the first of its beam."""

    found: dict[tuple[str, int, int], list[Candidate]] = field(default_factory=dict)

    def candidates(
        self, texts: Sequence[str], decoders: Sequence[int], settings: Decoding, best: int
    ) -> list[Lists]:
        found, beam = self.found, settings.beam
        new = [text for text in texts if any((text, one, beam) not in found for one in decoders)]
        searched = self.model.candidates(new, decoders, settings, beam)
        for text, lists in zip(new, searched, strict=True):
            found.update(zip(((text, one, beam) for one in decoders), lists, strict=True))
        return [[found[text, one, beam][:best] for one in decoders] for text in texts]
