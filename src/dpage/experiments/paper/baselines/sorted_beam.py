"""A control for JD: the beam's K distinct outputs, dealt to places by their words."""

from dpage.experiments.paper.baselines.sorting import sorted_by_words
from dpage.experiments.paper.identity import SORTED_BEAM, Identity
from dpage.experiments.paper.systems import System, Variant, distinct, ranks


def system(backbone: Variant, k: int) -> System:
    return distinct(ranks(Identity(SORTED_BEAM, k), backbone, k, edit=deal))


def deal(sources: list[str], outputs: list[list[str]]) -> list[list[str]]:
    return sorted_by_words(outputs)
