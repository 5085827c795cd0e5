"""Which of a header's columns, or of a JSON object's keys, hold the source and the target."""

import logging
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from dpage.config.corpus import PairFile
from dpage.errors import DpageError

log = logging.getLogger(__name__)

NAME_COLUMNS = "name the two columns of text with --source-column and --target-column"
AUGMENT = "to add rewrites to a labelled table, use `dpage augment`"

# These are matched against the result of `bare_name`.
_TEXT = "text|sentence|sent|question|phrase|utterance|query|string"
_SOURCE = re.compile(
    f"(source|src|original|orig|input|before|old|complex)({_TEXT})?s?"
    f"|({_TEXT})s?|({_TEXT}|q|s)[1a]|1string"
)
_TARGET = re.compile(
    "(target|tgt|trg|output|after|new|simple|simplified|reference|paraphrased?|rephrased?"
    f"|rewrite|rewritten|reworded|rewording)({_TEXT})?s?|({_TEXT}|q|s)[2b]|2string"
)
_NUMBERED_TARGET = re.compile(r"(reference|ref|target|tgt|paraphrase)\d+")
LABEL = re.compile("(gold)?labels?|intents?|category|class|sentiment|topic")
ID = re.compile("id|idx|index|uuid|row|")  # pandas leaves its index without a name


class Record(NamedTuple):
    """A pair as it was read, before any cleaning."""

    number: int  # of its line or item, counted from 1
    source: str
    target: str
    others: Mapping[str, str] | None = None  # the rest of its row, if columns have names
    unit: str = "line"  # or "item", in a JSON array


def column_key(name: str) -> str:
    return name.strip().casefold()


def bare_name(name: str) -> str:
    """`Sentence_1` and `sentence 1` both become `sentence1`."""
    return re.sub(r"[\W_]", "", name.casefold())


def has_both_columns(names: Iterable[str], file: PairFile) -> bool:
    """Whether `names` holds the source's and the target's column as the settings name them."""
    wanted = {column_key(file.source_column), column_key(file.target_column)}
    return wanted <= set(map(column_key, names))


def candidate_columns(names: Sequence[str], file: PairFile) -> tuple[list[str], list[str]]:
    """The names that could be the source's, and those that could be the target's.

    Where the user named no column, common names such as `original` and `paraphrase` count too.
    """
    source, target = column_key(file.source_column), column_key(file.target_column)
    sources = [name for name in names if column_key(name) == source]
    targets = [name for name in names if column_key(name) == target]
    if sources and targets:
        return sources, targets
    # A lone `source` may be a text's origin, as in `text,paraphrase,source`, so look at all names.
    if source == "source":
        sources = [n for n in names if _SOURCE.fullmatch(bare_name(n)) and n not in targets]
    if target == "target":
        targets = [n for n in names if _TARGET.fullmatch(bare_name(n)) and n not in sources]
        targets = targets or [n for n in names if is_numbered(n) and n not in sources]
    return sources, targets


def choose_columns(names: Sequence[str], file: PairFile, where: str) -> tuple[str, list[str]]:
    """The source's column, and the target's or several numbered ones such as `reference1`.

    Each side must have at least one candidate.
    """
    sources, targets = candidate_columns(names, file)
    several = all(map(is_numbered, targets)) and len(set(map(column_key, targets))) == len(targets)
    for side, found in ("source", sources), ("target", targets[:1] if several else targets):
        if len(set(map(column_key, found))) > 1:
            raise DpageError(
                f"{where}: {found[0]!r} or {found[1]!r} could be the {side}; "
                f"name one with --{side}-column"
            )
        if len(found) > 1:
            raise DpageError(f"{where}: {len(found)} columns are named {column_key(found[0])!r}")
    shown = ", ".join(map(repr, targets))
    log.info("%s: sources from %r, targets from %s", where, sources[0], shown)
    return sources[0], targets


def is_numbered(name: str) -> bool:
    return _NUMBERED_TARGET.fullmatch(bare_name(name)) is not None


def given_targets(cells: list[str]) -> list[str]:
    """A source may have fewer targets than others. If it has none, one blank cell says so."""
    return cells if len(cells) == 1 else [cell for cell in cells if cell.strip()] or [""]


def no_columns_remedy(names: Iterable[str]) -> str:
    """What to tell a user whose header, `names`, shows no source and target."""
    labelled = any(LABEL.fullmatch(bare_name(name)) for name in names)
    return NAME_COLUMNS + f"; or, {AUGMENT}" * labelled


def is_text_name(name: str) -> bool:
    return _SOURCE.fullmatch(bare_name(name)) is not None
