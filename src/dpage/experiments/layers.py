"""Settings that several sections of params.yaml give, with a record of which section won."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

# A section's dotted key, such as `sizes.real`, and what it sets.
Layer = tuple[str, Mapping[str, Any]]

# Stand in for a section, for values that params.yaml does not give.
SYSTEM, RECIPE, DEFAULT = "the system", "the recipe's full size", "the default"


@dataclass(frozen=True)
class Chosen:
    """A job's effective settings, for people to read."""

    values: dict[str, Any] = field(default_factory=dict)
    origins: dict[str, str] = field(default_factory=dict)  # the key that gave each setting
    beaten: list[tuple[str, str]] = field(default_factory=list)  # keys that lost, and to which

    def in_effect(self, values: dict[str, Any]) -> "Chosen":
        """With the validated values, which may add defaults and leave out what is never read."""
        origins = {name: self.origins.get(name, DEFAULT) for name in values}
        return Chosen(values, origins, self.beaten)


def choose(layers: Iterable[Layer]) -> Chosen:
    """Later layers win."""
    values: dict[str, Any] = {}
    offers: dict[str, list[str]] = {}
    for section, settings in layers:
        values |= settings
        for name in settings:
            key = section if section in (SYSTEM, RECIPE) else f"{section}.{name}"
            offers.setdefault(name, []).append(key)
    origins = {name: keys[-1] for name, keys in offers.items()}
    beaten = [(loser, keys[-1]) for keys in offers.values() for loser in keys[:-1]]
    return Chosen(values, origins, beaten)
