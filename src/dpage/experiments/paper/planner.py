"""From params.yaml to the jobs on one corpus: what each runs with, and where that comes from."""

from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from dpage.config.base import Config, checked
from dpage.config.corpus import PairFile
from dpage.config.settings import HARMLESS, Decoding, Training
from dpage.data.pairs import format_of
from dpage.experiments.jobs import Job
from dpage.experiments.layers import RECIPE, SYSTEM, Chosen, Layer, choose
from dpage.experiments.paper.corpora.settings import Corpus
from dpage.experiments.paper.identity import SEQ2SEQ, Identity
from dpage.experiments.paper.settings import FULL_SIZE, SET_BY_THE_STUDY, Params
from dpage.experiments.paper.systems import TOP, System, Variant
from dpage.files import checksum, reading
from dpage.metrics.listed import METRICS

PATHS = {"path", "target_path"}
ADDRESSES = {"url", "package"}
WHAT_IS_FETCHED = {"kind", "corpus", "translations", "sha256", *ADDRESSES}
SWEPT = ("temperature", "diversity", "contrast")
CONTENT = "content"  # stands for a user's files among a corpus's settings


@dataclass(frozen=True)
class Setup:
    """A corpus with the sizes that its models start from: where jobs are made."""

    params: Params
    name: str
    entry: str  # its entry in `data`
    sizes: Layer
    changes: Layer = (SYSTEM, {})  # to that entry
    retrained: Layer = (SYSTEM, {})  # to those sizes
    _made: dict[Any, Job] = field(default_factory=dict)  # many systems share a model or a search

    @classmethod
    def of(cls, params: Params, name: str) -> "Setup":
        kind = "synthetic" if params.data[name].synthetic else "real"
        return cls(params, name, name, (f"sizes.{kind}", getattr(params.sizes, kind)))

    @cached_property
    def corpus(self) -> Corpus:
        corpus, (section, changes) = self.params.data[self.entry], self.changes
        if not changes:
            return corpus
        values = corpus.model_dump() | dict(changes)
        return checked(type(corpus), values, f"params.yaml: {section}")

    def settings(self, model: Variant, seed: int = 0) -> Training:
        return self._training(model, seed)[0]

    @cached_property
    def data(self) -> Job:
        corpus, files = self.corpus, self.corpus.local_files()
        given = self.params.data[self.entry].model_dump(exclude_unset=True)
        values = corpus.model_dump(exclude=ADDRESSES if files else None)
        chosen = choose([(f"data.{self.entry}", given), self.changes]).in_effect(values)
        # A user's file counts by what it holds and how it is read, and not by its name.
        decisive = _off_default(corpus, PATHS | ADDRESSES if files else set())
        decisive |= {"kind": corpus.kind, CONTENT: [_content(path) for path in files]}
        if isinstance(corpus, PairFile):
            decisive["format"] = format_of(corpus)
        if files:
            chosen.values[CONTENT] = " ".join(digest[:12] for digest in decisive[CONTENT])
        arguments: dict[str, Any] = {"corpus": corpus.model_dump()}
        if not corpus.synthetic:
            arguments["download"] = self._download(chosen)
        planned = dict(zip(map(Path.as_posix, files), decisive[CONTENT], strict=True))
        return Job("data", self._label("split"), arguments, chosen, decisive, planned)

    def _download(self, corpus: Chosen) -> Job:
        own = self.corpus.kind == "toy" or self.corpus.local_files()
        source = {} if own else self.corpus.model_dump(include=WHAT_IS_FETCHED)
        # Corpora that are splits of one source share the job, and so its folder.
        label = f"{source.get('kind', 'local')}/files"
        return Job("download", label, {"source": source}, corpus.in_effect(source))

    def train(self, model: Variant, seed: int) -> Job:
        if (key := (model.identity, seed)) not in self._made:
            settings, chosen = self._training(model, seed)
            pin = self.params.pin.get("train")
            arguments = {"settings": chosen.values, "data": self.data, "pin": pin}
            decisive = {"settings": _off_default(settings, HARMLESS), "data": self.data}
            self._made[key] = Job("train", self._label(model.name), arguments, chosen, decisive)
        return self._made[key]

    def _training(self, model: Variant, seed: int) -> tuple[Training, Chosen]:
        params, own = self.params, dict(model.training)
        fixed = {key: own.pop(key) for key in SET_BY_THE_STUDY if key in own} | {"seed": seed}
        last_word, beaten = dict(params.training), []
        # Its depth is what a Seq2Seq model is named by, as K is for the others.
        if model.identity.kind == SEQ2SEQ and "layers" in own:
            fixed["layers"] = own.pop("layers")
            if last_word.pop("layers", fixed["layers"]) != fixed["layers"]:
                beaten.append(("training.layers", "depths"))
        plus = own if own == params.plus else {}
        chosen = choose(
            [
                (RECIPE, FULL_SIZE[params.recipe]),
                (f"recipes.{params.recipe}", getattr(params.recipes, params.recipe)),
                self.sizes,
                self.retrained,
                (SYSTEM, own | fixed),
                ("plus", plus),
                *self._ablations(model.identity, "training"),
                ("training", last_word),
            ]
        )
        chosen.beaten.extend(beaten)
        settings = checked(Training, chosen.values, f"params.yaml: {model.name} on {self.name}")
        return settings, chosen.in_effect(settings.model_dump())

    def _ablations(self, identity: Identity, part: str) -> list[Layer]:
        """What an ablation sets, after what the ablations that it varies set."""
        layers: list[Layer] = []
        title = identity.ablation
        while title is not None and (entry := self.params.ablations.get(title)):
            layers.insert(0, (f"ablations.{title}.{part}", getattr(entry, part)))
            title = entry.parent
        return layers

    def _decoding(self, system: System, apart: bool = False) -> tuple[Decoding, Chosen]:
        shared = self.params.decoding.model_dump(exclude_unset=True)
        varied = self._ablations(system.identity, "decoding")
        last = SYSTEM, {"distinct": False} if apart and not system.identity.contrast else {}
        chosen = choose([("decoding", shared), (SYSTEM, system.decoding), *varied, last])
        return checked(Decoding, chosen.values, f"params.yaml: decoding of {system.name}"), chosen

    def decode(self, system: System, model: Variant, seed: int, apart: bool = False) -> Job:
        """`apart` gives what the decoders write when none knows of the others' outputs."""
        decoding, chosen = self._decoding(system, apart)
        best = system.best
        listed = not self.corpus.synthetic and system.decoders <= TOP[-1]
        if decoding.search == "beam" and not decoding.distinct and listed:
            best = max(best, decoding.beam)  # the whole beam, so that one search serves many
        used, lists = decoding.in_effect(), {"decoders": system.decoders, "best": best}
        if model.training.get("model") != "dpage":
            used.pop("contrast", None)
        if system.identity.contrast:
            lists["separately"] = True
        inputs = {"data": self.data, "model": self.train(model, seed)}
        decisive = _off_default(decoding, set(type(decoding).model_fields) - set(used))
        chosen.origins.update(dict.fromkeys(lists, SYSTEM))
        job = Job(
            "decode",
            self._label(model.name),
            {"decoding": used, **lists, **inputs},
            chosen.in_effect(used | lists),
            {"decoding": decisive, **lists, **inputs},
        )
        return self._made.setdefault((job.fingerprint, *job.chosen.origins.values()), job)

    def score(
        self, system: System, seed: int, rival: System | None = None, meaning: str | None = None
    ) -> Job:
        """`rival` is a system to take paired differences from; `meaning` an embedding model."""
        inputs = {
            role: self.decode(one, one.model, seed)
            for role, one in (("outputs", system), ("rival", rival))
            if one and one.model
        }
        if system.model:
            inputs["alone"] = self.decode(system, system.model, seed, apart=True)
        drawn = self._decoding(system)[0].search == "sample"  # else a decoder has only one best
        plain = system.minor or self.corpus.synthetic
        own = {
            "picks": system.picks,
            "edit": system.edit_path,
            "rival_picks": rival.picks if rival else None,
            "alone_picks": system.picks if drawn else [(d, 0) for d, _ in system.picks],
            "confuse": self.corpus.synthetic,
            "added": [[one.key, one.function, one.by_decoder] for one in METRICS if one.function],
        }
        chosen = choose(
            [
                ("scoring", self.params.scoring.model_dump()),
                (SYSTEM, own | ({"resamples": 0} if plain else {})),
                ("comparison" if meaning else SYSTEM, {"meaning": meaning}),
            ]
        )
        arguments = chosen.values | {"data": self.data} | inputs
        return Job("score", self._label(system.name), arguments, replace(chosen, beaten=[]))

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
            "decoding": _off_default(decoding, {*SWEPT, "distinct"}),
            "tokenize": params.scoring.tokenize,
            "data": self.data,
            "model": self.train(model, seed),
        }
        shown = choose([("curves", {knob: values, "sources": params.curves.sources})])
        return Job("curve", self._label(identity.name), arguments, shown)

    def recover(self, model: Variant, seed: int) -> Job:
        arguments = {"data": self.data, "model": self.train(model, seed)}
        return Job("recover", self._label(model.name), arguments)

    def _label(self, what: str) -> str:
        slug = what.lower().replace("d-page", "dpage").replace("+", "-plus-").replace(" ", "-")
        return f"{self.name}/{slug}"


def _off_default(settings: Config, ignored: set[str]) -> dict[str, Any]:
    """What a fingerprint covers. Leaving defaults out lets a new key rename no job."""
    return settings.model_dump(exclude=ignored, exclude_defaults=True)


def _content(path: Path) -> str:
    with reading(path):
        status = path.stat()
    return _checksum_once(path.resolve(), status.st_mtime_ns, status.st_size)


@cache
def _checksum_once(path: Path, *state: int) -> str:
    """Every target of every preset asks, and the file may be large."""
    return checksum(path)
