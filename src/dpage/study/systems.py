"""The systems that a study compares: each is a model, a search, and a choice of its outputs."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from dpage.config.study import Params

Keys = Mapping[str, Any]

SYNTHETIC_PATTERNS = 5
TOP = (2, 4)  # the lengths of Table 4's lists, which it shows for K up to the last


@dataclass(frozen=True)
class Variant:
    """A model, by what it sets on top of the corpus's training settings."""

    name: str
    training: Keys


@dataclass(frozen=True)
class System:
    name: str
    model: Variant | None  # None copies the source
    picks: list[tuple[int, int]]  # each output's decoder, and its rank in that decoder's list
    decoders: int = 1  # that the search runs; systems with the same search share its job
    best: int = 1  # the length of the lists that it keeps
    decoding: Keys = field(default_factory=dict)
    minor: bool = False  # needs no intervals or samples
    sort: bool = False  # whether each source's outputs are then sorted by their words


COPY = System("Copy", None, [(0, 0)])


def each_decoder(model: Variant, k: int, name: str | None = None) -> System:
    return System(name or model.name, model, [(decoder, 0) for decoder in range(k)], k)


def ranks(name: str, model: Variant, k: int, decoder: int = 0, **rest: Any) -> System:
    return System(name, model, [(decoder, rank) for rank in range(k)], best=k, **rest)


def seq2seq(layers: int) -> Variant:
    return Variant(f"Seq2Seq-L{layers}", {"model": "seq2seq", "layers": layers})


def dpage(k: int) -> System:
    return each_decoder(Variant(f"D-PAGE-{k}", {"model": "dpage", "patterns": k}), k)


def plus(params: Params, k: int) -> System:
    return each_decoder(Variant(f"D-PAGE+{k}", {"model": "dpage", "patterns": k, **params.plus}), k)


def distinct(system: System) -> System:
    return replace(system, name=f"{system.name} distinct", decoding={"distinct": True})


def random_codes(ks: Iterable[int], decoders: int) -> list[System]:
    """One Noise and one VAE model, each searched once, serve every K."""
    models = [Variant("Noise", {"model": "noise"}), Variant("VAE", {"model": "vae"})]
    return [
        replace(each_decoder(model, k, f"{model.name}-{k}"), decoders=decoders)
        for k in ks
        for model in models
    ]


def synthetic(params: Params) -> list[System]:
    k = SYNTHETIC_PATTERNS
    return [dpage(k), *random_codes([k], k), plus(params, k)]


def featured(params: Params, layers: int) -> list[System]:
    """What the evidence for D-PAGE+ compares, at one K."""
    k, backbone = params.featured, seq2seq(layers)
    searches = [ranks(f"Beam-{k}", backbone, k), dpage(k), plus(params, k)]
    return [
        COPY,
        ranks(f"Sampling-{k}", backbone, k, decoding={"search": "sample"}),
        ranks(f"DiverseBeam-{k}", backbone, k, decoding={"search": "diverse"}),
        *searches,
        *map(distinct, searches),
        replace(distinct(searches[0]), name=f"SortedBeam-{k} distinct", sort=True),
    ]


def real(params: Params, layers: int) -> list[System]:
    """All that the paper's tables need, on a backbone of so many layers, and then the evidence."""
    backbone = seq2seq(layers)
    systems = [each_decoder(seq2seq(depth), 1) for depth in sorted({*params.depths, layers})]
    systems += random_codes(params.patterns, max(params.patterns))
    systems += [ranks(f"{backbone.name} top-{n}", backbone, n, minor=True) for n in TOP]
    for k in params.patterns:
        system = dpage(k)
        systems += [ranks(f"Beam-{k}", backbone, k), system]
        if system.model and k <= TOP[-1]:
            systems += [
                ranks(f"D-PAGE-{k} D{d + 1} top-{n}", system.model, n, d, decoders=k, minor=True)
                for d in range(k)
                for n in TOP
            ]
    return list({system.name: system for system in systems + featured(params, layers)}.values())
