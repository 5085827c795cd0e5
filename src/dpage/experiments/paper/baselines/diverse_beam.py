"""Diverse beam search on the backbone, with K groups."""

from dpage.experiments.paper.identity import DIVERSE_BEAM, Identity
from dpage.experiments.paper.systems import System, Variant, ranks


def system(backbone: Variant, k: int) -> System:
    return ranks(Identity(DIVERSE_BEAM, k), backbone, k, decoding={"search": "diverse"})
