"""K samples from the backbone."""

from dpage.config.identity import SAMPLING, Identity
from dpage.study.systems import System, Variant, ranks


def system(backbone: Variant, k: int) -> System:
    return ranks(Identity(SAMPLING, k), backbone, k, decoding={"search": "sample"})
