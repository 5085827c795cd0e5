"""Reading params.yaml: laying a preset and `--config` over it, and noting whose values win."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import reduce
from pathlib import Path
from typing import Any

import yaml

from dpage.config.base import checked
from dpage.data.lines import read_lines
from dpage.errors import DpageError
from dpage.experiments.catalogue import Params
from dpage.experiments.experiment import SharedParams

PARAMS = Path("params.yaml")
COMMAND_LINE = "--config "
MOST_LISTED = 8  # names in one message

Keys = Mapping[str, Any]


@dataclass(frozen=True)
class ParamsFile:
    path: Path
    values: dict[str, Any]
    lines: dict[str, int] = field(default_factory=dict)  # of each dotted key

    def where(self, place: str) -> str:
        """The start of a message about what is written at a place."""
        return f"{self.path}, line {self.lines[place]}" if place in self.lines else str(self.path)


@dataclass(frozen=True)
class Preset:
    """The file as one preset sees it.

    A *key* is a dotted path into `params`, such as `sizes.real.epochs`. Its *place* is where the
    value in force is written, such as `presets.quick.sizes.real.epochs`.
    """

    params: SharedParams
    values: dict[str, Any]  # by key
    places: dict[str, str]  # by key
    replaced: dict[str, str]  # each place whose value is not in force, with the place that won

    def place(self, key: str) -> str:
        return self.places.get(key, key)

    def below(self, sections: tuple[str, ...]) -> dict[str, Any]:
        """The values of these keys and of all within them."""
        starts = tuple(f"{section}." for section in sections)
        return {key: value for key, value in self.values.items() if f"{key}.".startswith(starts)}


def listed(items: list[str]) -> str:
    more = len(items) - MOST_LISTED
    return ", ".join(items[:MOST_LISTED]) + f" and {more} more" * (more > 0)


def overridden_values(file: ParamsFile, preset: Preset) -> Iterator[str]:
    """A warning for each section of the file that has values which another overrides."""
    # A preset's defaults are there to be replaced, and so is all else by --config.
    losses = {
        loser: (winner, "")
        for loser, winner in preset.replaced.items()
        if ".defaults." not in loser and not winner.startswith(COMMAND_LINE)
    }
    for loser, winner, where in preset.params.overridden():
        losses.setdefault(preset.place(loser), (preset.place(winner), where))
    groups: dict[tuple[str, str, str], dict[str, str]] = {}
    for loser, (winner, where) in losses.items():
        sections = loser.rpartition(".")[0], winner.rpartition(".")[0], where
        groups.setdefault(sections, {})[loser] = winner
    for (*_, where), group in groups.items():
        losers, winners = list(group), list(dict.fromkeys(group.values()))
        start = "the command line" if losers[0].startswith(COMMAND_LINE) else file.where(losers[0])
        have, win = "has" if len(losers) == 1 else "have", "wins" if len(winners) == 1 else "win"
        scope = f" on {where}" if where else ""
        yield f"{start}: {listed(losers)} {have} no effect{scope}: {listed(winners)} {win}"


def read_params(path: Path) -> ParamsFile:
    return parse_params("\n".join(read_lines(path)), path)


def parse_params(text: str, path: Path) -> ParamsFile:
    try:
        loader = _Loader(text)
        node = loader.get_single_node()
        values = node and loader.construct_document(node)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise DpageError(f"{path}, line {line}: {error.problem}") from None
    except yaml.YAMLError as error:
        raise DpageError(f"{path}: {str(error).splitlines()[0]}") from None
    if not isinstance(values, dict):
        raise DpageError(f"{path}: should be a mapping of keys to values")
    return ParamsFile(path, values, dict(_lines(node)))


def parse_overrides(entries: list[str] | None) -> dict[str, Any]:
    """`KEY=VALUE` entries as Snakemake's `--config` takes them, or with a dotted key."""
    overrides: dict[str, Any] = {}
    for entry in entries or []:
        key, equals, text = entry.partition("=")
        if not equals:
            raise DpageError(f"--config takes KEY=VALUE, not {entry!r}")
        try:
            value = yaml.safe_load(text)
        except yaml.YAMLError:
            raise DpageError(f"--config {key}: {text!r} is not valid YAML") from None
        for part in reversed(key.split(".")):
            value = {part: value}
        overrides = merged(overrides, value)
    return overrides


def preset_names(file: ParamsFile, overrides: Keys) -> list[str]:
    """The chosen one comes first."""
    presets = file.values.get("presets")
    if not isinstance(presets, dict):
        raise DpageError(
            f"{file.where('presets')}: presets: should map each preset's name to what it sets"
        )
    chosen = overrides.get("preset", file.values.get("preset"))
    if chosen not in list(presets):
        where = COMMAND_LINE.strip() if "preset" in overrides else file.where("preset")
        names = ", ".join(map(str, presets))
        raise DpageError(f"{where}: preset: should be one of {names}, not {chosen!r}")
    return list(dict.fromkeys([chosen, *presets]))


def apply_preset(file: ParamsFile, name: str, overrides: Keys) -> Preset:
    """Later layers win: the preset's defaults, the file, the preset, --config."""
    own = dict(_mapping(file, f"presets.{name}", file.values["presets"][name]))
    defaults = _mapping(file, f"presets.{name}.defaults", own.pop("defaults", None))
    shared = {
        key: value
        for key, value in file.values.items()
        if key != "presets" and not (value is None and key in defaults)
    }
    layers = {
        f"presets.{name}.defaults.": defaults,
        "": shared,
        f"presets.{name}.": own,
        COMMAND_LINE: overrides,
    }
    tree = reduce(merged, layers.values(), dict[str, Any]()) | {"preset": name}
    if "patterns" in overrides:  # which are then meant exactly
        tree.pop("more_patterns", None)
    values = dict(leaves(tree))
    written = [(key, prefix) for prefix, layer in layers.items() for key, _ in leaves(layer)]
    places = {key: prefix + key for key, prefix in written if key in values}
    replaced = {
        prefix + key: places.get(key) or _replacement(key, places)
        for key, prefix in written
        if places.get(key) != prefix + key
    }
    try:
        params = checked(Params, tree, "")
    except DpageError as error:
        raise DpageError(_located(str(error), file, name, places)) from None
    return Preset(params, values, places, replaced)


def merged(base: Keys, changes: Keys) -> dict[str, Any]:
    """Mappings merge key by key, unless the change names another kind of corpus."""
    result = dict(base)
    for key, value in changes.items():
        old = result.get(key)
        nested = isinstance(old, Mapping) and isinstance(value, Mapping) and "kind" not in value
        result[key] = merged(result[key], value) if nested else value
    return result


def leaves(tree: Keys, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Each value that is not a mapping, with its dotted key."""
    for key, value in tree.items():
        if isinstance(value, dict):
            yield from leaves(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def _mapping(file: ParamsFile, place: str, value: Any) -> Keys:
    if not isinstance(value or {}, dict):
        raise DpageError(f"{file.where(place)}: {place}: should be a mapping")
    return value or {}


def _replacement(key: str, places: dict[str, str]) -> str:
    """The place of the value that replaced the key's whole mapping, such as another `kind`."""
    while key := key.rpartition(".")[0]:
        if place := places.get(f"{key}.kind") or places.get(key):
            return place
    return "another value"


def _located(fault: str, file: ParamsFile, preset: str, places: dict[str, str]) -> str:
    """A fault in the merged values, with the line of the deepest key that its message names."""
    named = re.findall(r"[\w+-]+", re.split(r";|, not | is not one of", fault)[0])
    found = []
    for key, place in places.items():
        parts, words = key.split("."), iter(named)
        depth = next((n for n, part in enumerate(parts) if part not in words), len(parts))
        if depth:
            start = place.removesuffix(key) + ".".join(parts[:depth])
            found.append((named.index(parts[0]), -depth, start))
    if not found or fault.endswith("Field required"):
        return f"{file.path}: presets.{preset}: {fault}"
    place = min(found)[2]
    if place.startswith(COMMAND_LINE):
        return f"{COMMAND_LINE.strip()}: {fault}"
    within = f"presets.{preset}: " * place.startswith("presets.")
    return f"{file.where(place)}: {within}{fault}"


def _lines(node: Any, prefix: str = "") -> Iterator[tuple[str, int]]:
    for key, value in node.value if isinstance(node, yaml.MappingNode) else ():
        yield f"{prefix}{key.value}", key.start_mark.line + 1
        yield from _lines(value, f"{prefix}{key.value}.")


class _Loader(yaml.SafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        """Plain YAML lets the second of two equal keys win in silence."""
        names = [key.value for key, _ in node.value]
        for place, (key, _) in enumerate(node.value):
            if key.value in names[:place]:
                raise yaml.MarkedYAMLError(None, None, f"{key.value} is set twice", key.start_mark)
        return super().construct_mapping(node, deep)
