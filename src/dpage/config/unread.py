"""Which settings of a training run are never read, given the values of the others."""

from collections.abc import Mapping
from typing import Any

# These only choose which pattern a pair trains, by its losses.
_CHOOSING = (
    "assignment_dropout",
    "assignment_noise",
    "edit_weight",
    "length_weight",
    "mechanical",
    "min_share",
    "shortlist",
)
_OF_PATTERNS = (*_CHOOSING, "assignment", "lexicon")

# While all of these values hold, nothing reads those keys. The broadest causes come first.
_RULES: list[tuple[dict[str, Any], tuple[str, ...]]] = [
    ({"model": "seq2seq"}, (*_OF_PATTERNS, "pattern_size")),
    ({"model": "noise"}, _OF_PATTERNS),
    ({"model": "vae"}, _OF_PATTERNS),
    ({"patterns": 1}, _CHOOSING),
    ({"assignment": "measured"}, _CHOOSING),
    ({"dropout": 0}, ("assignment_dropout",)),
    ({"edit_weight": 0, "length_weight": 0}, ("mechanical",)),
    ({"mechanical": 0}, ("length_weight",)),
    ({"schedule": "linear"}, ("halve_from",)),
    ({"epochs": 1}, ("halve_from", "patience")),
]


def unread(values: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    """Each such key of `values`, with the settings that are the cause."""
    causes: dict[str, dict[str, Any]] = {}
    for cause, keys in _RULES:
        if all(name in values and values[name] == cause[name] for name in cause):
            causes = {key: cause for key in keys if key in values} | causes
    return causes


def in_words(cause: Mapping[str, Any]) -> str:
    return " and ".join(f"{name} is {value}" for name, value in cause.items())
