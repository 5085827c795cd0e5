"""Arguments and flags that several commands share, and what their values become."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from dpage.cli.output import warn
from dpage.config.base import checked
from dpage.config.corpus import PairFile
from dpage.data.lines import read_lines
from dpage.errors import DpageError


class Format(StrEnum):
    text = "text"
    jsonl = "jsonl"


Model = Annotated[Path, Argument(metavar="MODEL", help="english, a folder, or a hub name.")]
Settings = Annotated[
    list[str] | None, Option("--set", metavar="KEY=VALUE", help="A setting; may be repeated.")
]
Targets = Annotated[
    list[str] | None,
    Option(metavar="FILE", help="The targets, if the pairs are parallel files; repeatable."),
]
HeldOut = Annotated[
    list[str] | None,
    Option(metavar="FILE", help="A given split. Repeat it for parallel files, sources first."),
]
Column = Annotated[str, Option(metavar="NAME", help="The column's name in the header.")]
Keep = Annotated[
    list[str] | None, Option(metavar="COLUMN=VALUE", help="Use only such rows; also >= and <=.")
]
Check = Annotated[bool, Option(help="Refuse a column that looks like labels or ids.")]
Encoding = Annotated[str, Option(metavar="NAME", help="The text's encoding.")]
Overrides = Annotated[
    list[str] | None,
    Option("--config", metavar="KEY=VALUE", help="Replaces a value of params.yaml; repeatable."),
]
Style = Annotated[Format, Option("--format", help="For people, or one JSON object a line.")]
Protect = Annotated[
    list[str] | None,
    Option(metavar="TERM", help="Kept as the text has it in every rewrite; repeatable."),
]
ProtectFile = Annotated[Path | None, Option(metavar="FILE", help="Such terms, one a line.")]
ProtectRegex = Annotated[
    list[str] | None, Option(metavar="RE", help="Its matches are kept exactly; repeatable.")
]
Documents = Annotated[
    bool | None, Option(help="Go sentence by sentence; the default for a pretrained model.")
]


def pair_file(
    path: str,
    targets: Targets,
    source: str,
    target: str,
    encoding: str,
    keep: Keep,
    check: bool,
    valid: HeldOut = None,
    test: HeldOut = None,
) -> PairFile:
    columns = {"source_column": source, "target_column": target}
    values: dict[str, Any] = {"path": path, "target_path": targets or None, "encoding": encoding}
    values |= {"keep": keep, "check_columns": check}
    values |= {"valid_path": valid or None, "test_path": test or None}
    return checked(PairFile, values | columns, path)


def parse_settings(settings: list[str] | None, flag: str = "--set") -> dict[str, Any]:
    """Values stay strings, for the settings' own types to read."""
    parsed: dict[str, Any] = {}
    for setting in settings or []:
        key, equals, value = setting.partition("=")
        if not equals:
            raise DpageError(f"{flag} takes KEY=VALUE, not {setting!r}")
        if key in parsed:
            warn(f"{flag} {key}={parsed[key]} has no effect: {key} is given again")
        parsed[key] = None if value.lower() in ("null", "none") else value
    return parsed


def merged(settings: list[str] | None, flags: dict[str, Any]) -> dict[str, Any]:
    parsed = parse_settings(settings)
    for key in sorted(parsed.keys() & flags.keys()):
        warn(f"--set {key} has no effect: its own flag is given too")
    return parsed | flags


def protection(terms: Protect, file: ProtectFile, expressions: ProtectRegex) -> dict[str, Any]:
    """The three flags as the options of a paraphraser."""
    listed = list(filter(str.strip, read_lines(file))) if file else []
    if file and not listed:
        warn(f"{file} has no effect: it holds no term")
    return given(protect=[*(terms or []), *listed] or None, protect_regex=expressions or None)


def nothing_to_decode(encoding: str) -> None:
    if encoding != "utf-8":
        warn("--encoding has no effect: no file is read")


def listed_patterns(listed: str | None) -> list[int | str] | None:
    if listed is None:
        return None
    return [int(part) if part.isdecimal() else part for part in map(str.strip, listed.split(","))]


def given(**options: object) -> dict[str, Any]:
    return {key: value for key, value in options.items() if value is not None}
