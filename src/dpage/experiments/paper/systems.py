"""The systems that a study compares: each is a model, a search, and a choice of its outputs."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from importlib import import_module
from typing import Any

from dpage.experiments.paper.identity import BEAM, COPY, DPAGE, NOISE, PLUS, SEQ2SEQ, VAE, Identity
from dpage.experiments.paper.settings import Params

Keys = Mapping[str, Any]
Edit = Callable[[list[str], list[list[str]]], list[list[str]]]  # sources and outputs to outputs

BASELINES = [  # files of baselines/, each with a function `system`; docs/extending.md adds one
    "sampling",
    "diverse_beam",
    "sorted_beam",
]
SYNTHETIC_PATTERNS = 5
TOP = (2, 4)  # the lengths of Table 4's lists, which it shows for K up to the last


@dataclass(frozen=True)
class Variant:
    """A model, by what it sets on top of the corpus's training settings."""

    identity: Identity
    training: Keys

    @property
    def name(self) -> str:
        return self.identity.name


@dataclass(frozen=True)
class System:
    identity: Identity
    model: Variant | None  # None reads `files`, or else copies the source once for each pick
    picks: list[tuple[int, int]]  # each output's decoder, and its rank in that decoder's list
    decoders: int = 1  # that the search runs; systems with the same search share its job
    best: int = 1  # the length of the lists that it keeps
    decoding: Keys = field(default_factory=dict)
    edit: Edit | None = None  # changes the outputs before they are scored
    files: tuple[str, ...] = ()  # of an outside system: each decoder's outputs

    def __post_init__(self) -> None:
        """The search always holds what is picked from it."""
        for name, picked in zip(("decoders", "best"), zip(*self.picks, strict=True), strict=True):
            object.__setattr__(self, name, max(getattr(self, name), max(picked) + 1))

    @property
    def name(self) -> str:
        return self.identity.name

    @property
    def edit_path(self) -> str | None:
        """The edit as "module:function", by which the job that scores it finds it."""
        return f"{self.edit.__module__}:{self.edit.__qualname__}" if self.edit else None

    @property
    def is_n_best(self) -> bool:
        """Whether it is one of Table 4's n-best lists, which need no intervals."""
        return self.identity.top is not None

    @property
    def rival(self) -> Identity | None:
        """The system that it is meant to beat, and so takes paired differences from."""
        if self.identity == Identity(PLUS, self.identity.k, distinct=True):
            return replace(self.identity, kind=BEAM)
        if self.identity == Identity(PLUS, self.identity.k, contrast=True):
            return Identity(BEAM, self.identity.k)
        return None


BACKBONE = Variant(Identity("the backbone"), {})  # the corpus's settings, with nothing on top


def each_decoder(identity: Identity, model: Variant, k: int) -> System:
    """The best output of each of K decoders."""
    return System(identity, model, [(decoder, 0) for decoder in range(k)], k)


def ranks(identity: Identity, model: Variant, k: int, decoder: int = 0, **rest: Any) -> System:
    """The K best outputs of one decoder."""
    return System(identity, model, [(decoder, rank) for rank in range(k)], best=k, **rest)


def seq2seq(layers: int) -> Variant:
    return Variant(Identity(SEQ2SEQ, layers=layers), {"model": "seq2seq", "layers": layers})


def beam(backbone: Variant, k: int) -> System:
    return ranks(Identity(BEAM, k), backbone, k)


def dpage(k: int) -> System:
    model = Variant(Identity(DPAGE, k), {"model": "dpage", "patterns": k})
    return each_decoder(model.identity, model, k)


def plus(params: Params, k: int) -> System:
    model = Variant(Identity(PLUS, k), {"model": "dpage", "patterns": k, **params.plus})
    return each_decoder(model.identity, model, k)


def distinct(system: System) -> System:
    identity = replace(system.identity, distinct=True)
    return replace(system, identity=identity, decoding={**system.decoding, "distinct": True})


def contrast(system: System, weight: float) -> System:
    """Each pattern is asked alone, so `distinct` only keeps it from copying the source."""
    decoding = {**system.decoding, "distinct": True, "contrast": weight}
    return replace(system, identity=replace(system.identity, contrast=True), decoding=decoding)


def random_codes(ks: Iterable[int], decoders: int) -> list[System]:
    """One Noise and one VAE model, each searched once, serve every K."""
    models = [
        Variant(Identity(NOISE), {"model": "noise"}),
        Variant(Identity(VAE), {"model": "vae"}),
    ]
    return [
        replace(each_decoder(replace(model.identity, k=k), model, k), decoders=decoders)
        for k in ks
        for model in models
    ]


def outside(params: Params, corpus: str) -> list[System]:
    found = []
    for name, entry in params.outside.items():
        if entry.corpus == corpus:
            picks = [(decoder, 0) for decoder in range(len(entry.files))]
            identity = Identity(name, outside=True)
            found.append(System(identity, None, picks, len(picks), files=tuple(entry.files)))
    return found


def synthetic(params: Params) -> list[System]:
    k = SYNTHETIC_PATTERNS
    return [dpage(k), *random_codes([k], k), plus(params, k)]


def featured(params: Params, layers: int) -> list[System]:
    """What the evidence for D-PAGE+ compares, at one K."""
    k, backbone = params.featured, seq2seq(layers)
    searches = [beam(backbone, k), dpage(k), plus(params, k)]
    files = [import_module(f"dpage.experiments.paper.baselines.{name}") for name in BASELINES]
    return [
        System(Identity(COPY), None, [(0, 0)]),
        *(file.system(backbone, k) for file in files),
        *searches,
        *map(distinct, searches),
        contrast(plus(params, k), params.contrast),
    ]


def real(params: Params, layers: int) -> list[System]:
    """All that the paper's tables need, on a backbone of so many layers, and then the evidence."""
    backbone = seq2seq(layers)
    depths = map(seq2seq, sorted({*params.depths, layers}))
    systems = [each_decoder(model.identity, model, 1) for model in depths]
    systems += random_codes(params.ks, max(params.ks))
    systems += [ranks(replace(backbone.identity, top=n), backbone, n) for n in TOP]
    for k in params.ks:
        system = dpage(k)
        systems += [beam(backbone, k), system]
        if system.model and k <= TOP[-1]:
            systems += [
                ranks(Identity(DPAGE, k, decoder=d + 1, top=n), system.model, n, d, decoders=k)
                for d in range(k)
                for n in TOP
            ]
    return list({one.identity: one for one in systems + featured(params, layers)}.values())
