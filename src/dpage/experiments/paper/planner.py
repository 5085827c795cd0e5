"""From params.yaml to the jobs on one corpus."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from dpage.config.base import Config, checked
from dpage.config.corpus import PairFile
from dpage.config.settings import HARMLESS, Decoding, Training
from dpage.data.pairs import format_by_name, format_of
from dpage.experiments.jobs import Job, checksums
from dpage.experiments.paper import stages
from dpage.experiments.paper.corpora.settings import Corpus
from dpage.experiments.paper.identity import Identity
from dpage.experiments.paper.settings import FULL_SIZE, Params
from dpage.experiments.paper.systems import BACKBONE, TOP, System, Variant
from dpage.metrics.listed import METRICS

LOCATIONS = {"path", "target_path", "valid_path", "test_path", "url", "package"}
WHAT_IS_FETCHED = {"kind", "corpus", "translations", "sha256", "url", "package"}
SWEPT = ("temperature", "diversity", "contrast")


@dataclass(frozen=True)
class Planner:
    """Makes the jobs on one corpus."""

    params: Params
    name: str
    corpus: Corpus
    sizes: Mapping[str, Any]  # the training settings that its models lay over the recipe
    _made: dict[Any, Job] = field(default_factory=dict)  # many systems share a model or a search

    @classmethod
    def of(cls, params: Params, name: str) -> Self:
        corpus = params.data[name]
        sizes = params.sizes.synthetic if corpus.synthetic else params.sizes.real
        return cls(params, name, corpus, sizes)

    @cached_property
    def split(self) -> Job:
        corpus = self.corpus
        files = checksums(corpus.local_files())
        # A user's file counts by what it holds and how it is read, and not by its name.
        key = _not_default(corpus, LOCATIONS if files else set())
        key |= {"kind": corpus.kind, "content": list(files.values())}
        if isinstance(corpus, PairFile):
            key["format"] = format_of(corpus)
            for name, paths in corpus.held_out_paths().items():
                key[f"{name}_files"] = [[files[_posix(p)], format_by_name(p)] for p in paths]
        if corpus.synthetic:
            return Job(stages.SYNTHESISE, self._label("synthetic"), corpus.model_dump(), key)
        source = {} if files or corpus.kind == "toy" else corpus.model_dump(include=WHAT_IS_FETCHED)
        # Corpora that are splits of one source share the download.
        download = Job(stages.DOWNLOAD, f"{source.get('kind', 'local')}/files", {"source": source})
        arguments = corpus.model_dump() | {"download": download}
        return Job(stages.SPLIT, self._label("split"), arguments, key, files)

    @property
    def backbone_layers(self) -> int:
        return self.training(BACKBONE).layers

    def training(self, model: Variant, seed: int = 0) -> Training:
        params = self.params
        settings = {
            **FULL_SIZE[params.recipe],
            **getattr(params.recipes, params.recipe),
            **self.sizes,
            **model.training,
            **self._ablated(model.identity, "training"),
            **params.training,
            "seed": seed,
        }
        if model.identity.layers:  # Seq2Seq is named by its depth, as the others are by K
            ablated = self._ablated(model.identity, "training")
            settings["layers"] = ablated.get("layers", model.identity.layers)
        return checked(Training, settings, f"params.yaml: {model.name} on {self.name}")

    def train(self, model: Variant, seed: int) -> Job:
        if (model.identity, seed) not in self._made:
            settings = self.training(model, seed)
            key = {"settings": _not_default(settings, HARMLESS), "data": self.split}
            if stages.ENCODE.revision > 1:  # its settings are among the model's own
                key["encoded"] = stages.ENCODE.revision
            self._made[model.identity, seed] = Job(
                stages.TRAIN,
                self._label(model.name),
                settings.model_dump() | {"pairs": self.split, "encoded": self._encode(settings)},
                key,
            )
        return self._made[model.identity, seed]

    def _encode(self, settings: Training) -> Job:
        own = settings.model_dump(include={"tokens", "vocabulary", "max_length"})
        if settings.assignment == "measured":  # which needs each pair's edits too
            own["assignment"] = settings.assignment
        job = Job(stages.ENCODE, self._label(settings.tokens), own | {"pairs": self.split})
        return self._made.setdefault(job.fingerprint, job)

    def time(self, model: Variant, seed: int) -> Job:
        trained = self.train(model, seed)
        arguments = {"model": trained, "encoded": trained.arguments["encoded"]}
        return Job(stages.TIME, trained.label, arguments)

    def _ablated(self, identity: Identity, part: str) -> dict[str, Any]:
        """What an ablation sets, over what the ablations that it varies set."""
        values: dict[str, Any] = {}
        title = identity.ablation
        while title is not None and (entry := self.params.ablations.get(title)):
            values, title = getattr(entry, part) | values, entry.parent
        return values

    def _decoding(self, system: System, alone: bool = False) -> Decoding:
        settings = {
            **self.params.decoding.model_dump(exclude_unset=True),
            **system.decoding,
            **self._ablated(system.identity, "decoding"),
            **({"distinct": False} if alone and not system.identity.contrast else {}),
        }
        return checked(Decoding, settings, f"params.yaml: decoding of {system.name}")

    def decode(self, system: System, seed: int, alone: bool = False) -> Job | None:
        """With `alone`, no decoder knows the others' outputs. None if there is nothing to read."""
        if system.files and not alone:
            return self._read_outside(system)
        if not (model := system.model):
            return None
        decoding, best = self._decoding(system, alone), system.best
        in_table_4 = not self.corpus.synthetic and system.decoders <= TOP[-1]
        if decoding.search == "beam" and not decoding.distinct and in_table_4:
            best = max(best, decoding.beam)  # the whole beam, so that one search serves many
        used, lists = decoding.in_effect(), {"decoders": system.decoders, "best": best}
        if model.training.get("model") != "dpage":
            used.pop("contrast", None)
        if system.identity.contrast:
            lists["separately"] = True
        trained = self.train(model, seed)
        key = _not_default(decoding, set(Decoding.model_fields) - set(used))
        job = Job(
            stages.DECODE,
            self._label(model.name),
            {**used, **lists, "pairs": self.split, "model": trained},
            {"decoding": key, **lists, "data": self.split, "model": trained},
        )
        return self._made.setdefault(job.fingerprint, job)

    def _read_outside(self, system: System) -> Job:
        """The files count by what they hold, and not by their names."""
        files = checksums(map(Path, system.files))
        key = {"content": [files[_posix(name)] for name in system.files], "pairs": self.split}
        arguments = {"files": list(system.files), "pairs": self.split}
        job = Job(stages.READ_OUTSIDE, self._label(system.name), arguments, key, files)
        return self._made.setdefault(job.fingerprint, job)

    def pick_outputs(self, system: System, seed: int) -> Job:
        arguments = {"picks": system.picks, "edit": system.edit_path, "pairs": self.split}
        arguments["outputs"] = self.decode(system, seed)
        return Job(stages.PICK_OUTPUTS, self._label(system.name), arguments)

    def score(
        self, system: System, seed: int, rival: System | None = None, meaning: str | None = None
    ) -> Job:
        """`rival` is a system to take paired differences from; `meaning` an embedding model."""
        sampled = self._decoding(system).search == "sample"  # else a decoder has only one best
        arguments = {
            **self.pick_outputs(system, seed).arguments,
            **self.params.scoring.model_dump(exclude={"bertscore"}),
            "standard": True,
            "alone": self.decode(system, seed, alone=True),
            "alone_picks": system.picks if sampled else [(d, 0) for d, _ in system.picks],
            "rival": rival and self.decode(rival, seed),
            "rival_picks": rival and rival.picks,
            "confusion": self.corpus.synthetic,
            "meaning": meaning,
            "added": [[one.key, one.function, one.by_decoder] for one in METRICS if one.function],
        }
        if system.is_n_best or self.corpus.synthetic:
            arguments |= {"resamples": 0, "standard": False}  # no table shows these for them
        return Job(stages.SCORE, self._label(system.name), arguments)

    def bertscore(self, system: System, seed: int, encoder: str) -> Job:
        arguments = self.pick_outputs(system, seed).arguments | {"encoder": encoder}
        return Job(stages.BERTSCORE, self._label(system.name), arguments)

    def paired_test(self, system: System, rival: System, seed: int) -> Job:
        arguments = {
            **self.pick_outputs(system, seed).arguments,
            **self.params.scoring.model_dump(exclude={"bertscore"}),
            "rival": self.decode(rival, seed),
            "rival_picks": rival.picks,
            "rival_edit": rival.edit_path,
        }
        return Job(stages.PAIRED_TEST, self._label(f"{system.name} vs {rival.name}"), arguments)

    def curve(self, identity: Identity, model: Variant, knob: str, seed: int) -> Job:
        """`knob` is one of the lists in `curves`."""
        params, shared = self.params, self.params.decoding.model_dump(exclude_unset=True)
        values = getattr(params.curves, knob)
        if knob == "contrast":
            values = [*values, params.contrast]
        decoding = Decoding(**shared | {"search": "beam", "distinct": True})
        arguments = {
            "knob": knob,
            "values": sorted(set(values)),
            "k": identity.k,
            "sources": params.curves.sources,
            "decoding": _not_default(decoding, {*SWEPT, "distinct"}),
            "tokenize": params.scoring.tokenize,
            "pairs": self.split,
            "model": self.train(model, seed),
        }
        return Job(stages.CURVE, self._label(identity.name), arguments)

    def recover(self, model: Variant, seed: int) -> Job:
        arguments = {"pairs": self.split, "model": self.train(model, seed)}
        return Job(stages.RECOVER, self._label(model.name), arguments)

    def _label(self, what: str) -> str:
        slug = what.lower().replace("d-page", "dpage").replace("+", "-plus-").replace(" ", "-")
        return f"{self.name}/{slug}"


def _posix(path: str) -> str:
    return Path(path).as_posix()


def _not_default(settings: Config, ignored: set[str]) -> dict[str, Any]:
    """What a fingerprint covers. Defaults are left out, so that a new key renames no job."""
    return settings.model_dump(exclude=ignored, exclude_defaults=True)
