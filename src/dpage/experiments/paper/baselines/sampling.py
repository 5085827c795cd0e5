"""K samples from the backbone."""

from dpage.experiments.paper.identity import SAMPLING, Identity
from dpage.experiments.paper.systems import System, Variant, ranks


def system(backbone: Variant, k: int) -> System:
    return ranks(Identity(SAMPLING, k), backbone, k, decoding={"search": "sample"})
