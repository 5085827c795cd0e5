"""How often decoders that are asked one at a time give the same text."""

from collections import Counter
from math import comb

from dpage.metrics.checks import Rows, check_items


def agreement(outputs: Rows) -> float | None:
    """The share of an item's pairs of outputs that are equal. One decoder has no pairs."""
    check_items(outputs)
    pairs = comb(len(outputs[0]), 2) * len(outputs)
    equal = sum(comb(count, 2) for row in outputs for count in Counter(row).values())
    return equal / pairs if pairs else None
