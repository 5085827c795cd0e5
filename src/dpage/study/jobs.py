"""Jobs, whose paths carry fingerprints so that a stale result never passes for a fresh one."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from dpage import layout
from dpage.config.base import checked
from dpage.config.corpus import Corpus
from dpage.config.settings import HARMLESS, Decoding, Training
from dpage.config.study import Params
from dpage.metrics.listed import METRICS
from dpage.study import fingerprint
from dpage.study.systems import TOP, Keys, System, Variant

SCRATCH = Path("scratch")  # which neither Snakemake nor DVC manages, so neither deletes from it
FILES = {
    "data": ("stats.json", "train.tsv", "valid.tsv", "test.tsv"),
    "train": layout.FILES,
    "decode": ("outputs.jsonl",),
    "score": ("scores.json",),
    "recover": ("scores.json",),
}
ROOTS = {"data": "data", "train": "models", "decode": "outputs", "score": "scores"}
ROOTS["recover"] = ROOTS["score"]


@dataclass(frozen=True)
class Job:
    stage: str  # its module in stages/
    folder: str
    arguments: dict[str, Any]
    inputs: tuple["Job", ...]
    code: str

    @property
    def files(self) -> list[str]:
        return [f"{self.folder}/{name}" for name in FILES[self.stage]]

    @property
    def needs(self) -> list[str]:
        return [file for job in self.inputs for file in job.files]


@dataclass(frozen=True)
class Setup:
    """A corpus with the training settings that its models start from: where jobs are made."""

    params: Params
    name: str
    corpus: Corpus
    sizes: Keys

    def settings(self, model: Variant, seed: int = 0) -> Training:
        params = self.params
        recipe = getattr(params.recipes, params.recipe)
        values = {**recipe, **self.sizes, **params.training, **model.training, "seed": seed}
        return checked(Training, values, f"params.yaml: {model.name} on {self.name}")

    def data(self) -> Job:
        contents = [fingerprint.content(path) for path in self.corpus.local_files()]
        return self._job("data", "split", {"corpus": self.corpus.model_dump()}, contents)

    def train(self, model: Variant, seed: int) -> Job:
        settings = self.settings(model, seed)
        arguments = {"settings": settings.model_dump(exclude=HARMLESS)}
        job = self._job("train", model.name, arguments, data=self.data())
        return replace(job, arguments=job.arguments | {"settings": settings.model_dump()})

    def decode(self, system: System, model: Variant, seed: int) -> Job:
        values = self.params.decoding.model_dump() | dict(system.decoding)
        decoding = checked(Decoding, values, f"params.yaml: decoding of {system.name}")
        best = system.best
        listed = not self.corpus.synthetic and system.decoders <= TOP[-1]
        if decoding.search == "beam" and not decoding.distinct and listed:
            best = max(best, decoding.beam)  # the whole beam, so that one search serves many
        arguments = {"decoding": decoding.in_effect(), "decoders": system.decoders, "best": best}
        trained = self.train(model, seed)
        return self._job("decode", model.name, arguments, data=self.data(), model=trained)

    def score(
        self, system: System, seed: int, rival: System | None = None, meaning: str | None = None
    ) -> Job:
        """`rival` is a system to take paired differences from; `meaning` an embedding model."""
        inputs = {
            role: self.decode(one, one.model, seed)
            for role, one in (("outputs", system), ("rival", rival))
            if one and one.model
        }
        plain = system.minor or self.corpus.synthetic
        arguments = {
            "picks": system.picks,
            "edit": system.edit_path,
            "rival_picks": rival.picks if rival else None,
            "tokenize": self.params.scoring.tokenize,
            "resamples": 0 if plain else self.params.scoring.resamples,
            "confuse": self.corpus.synthetic,
            "meaning": meaning,
            "added": [[one.key, one.function, one.by_decoder] for one in METRICS if one.function],
        }
        return self._job("score", system.name, arguments, None, data=self.data(), **inputs)

    def recover(self, model: Variant, seed: int) -> Job:
        return self._job("recover", model.name, {}, data=self.data(), model=self.train(model, seed))

    def _job(
        self, stage: str, name: str, arguments: dict[str, Any], also: object = None, **inputs: Job
    ) -> Job:
        pins: dict[Any, str] = self.params.pin
        code = pins.get(stage) or fingerprint.code(stage)
        arguments = arguments | {role: job.folder for role, job in inputs.items()}
        mark = fingerprint.digest([arguments, code, also])
        slug = name.lower().replace("d-page", "dpage").replace("+", "-plus-").replace(" ", "-")
        folder = f"{ROOTS[stage]}/{self.name}/{slug}-{mark}"
        return Job(stage, folder, arguments, tuple(inputs.values()), code)
