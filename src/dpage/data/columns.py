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

# These match names as `plain` spells them.
_TEXT = "text|sentence|sent|question|phrase|utterance|query|string"
_SOURCE = re.compile(
    f"(source|src|original|orig|input|before|old|complex)({_TEXT})?s?"
    f"|({_TEXT})s?|({_TEXT}|q|s)[1a]|1string"
)
_TARGET = re.compile(
    "(target|tgt|trg|output|after|new|simple|simplified|reference|paraphrased?|rephrased?"
    f"|rewrite|rewritten|reworded|rewording)({_TEXT})?s?|({_TEXT}|q|s)[2b]|2string"
)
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


def plain(name: str) -> str:
    """`Sentence_1` and `sentence 1` both become `sentence1`."""
    return re.sub(r"[\W_]", "", name.casefold())


def has_named(names: Iterable[str], file: PairFile) -> bool:
    """Whether `names` holds the very columns that the file's settings ask for."""
    wanted = {column_key(file.source_column), column_key(file.target_column)}
    return wanted <= set(map(column_key, names))


def candidates(names: Sequence[str], file: PairFile) -> tuple[list[str], list[str]]:
    """The names that could be the source's, and the target's. Common ones stand in for defaults."""
    source, target = column_key(file.source_column), column_key(file.target_column)
    sources = [name for name in names if column_key(name) == source]
    targets = [name for name in names if column_key(name) == target]
    if sources and targets:
        return sources, targets
    # Even beside a column `source`, which in `text,paraphrase,source` tells a text's origin.
    if source == "source":
        sources = [n for n in names if _SOURCE.fullmatch(plain(n)) and n not in targets]
    if target == "target":
        targets = [n for n in names if _TARGET.fullmatch(plain(n)) and n not in sources]
    return sources, targets


def choose(names: Sequence[str], file: PairFile, where: str) -> tuple[str, str]:
    """The source's name and the target's, where each has a candidate."""
    sources, targets = candidates(names, file)
    for side, found in ("source", sources), ("target", targets):
        if len(set(map(column_key, found))) > 1:
            raise DpageError(
                f"{where}: {found[0]!r} or {found[1]!r} could be the {side}; "
                f"name one with --{side}-column"
            )
        if len(found) > 1:
            raise DpageError(f"{where}: {len(found)} columns are named {column_key(found[0])!r}")
    log.info("%s: sources from %r, targets from %r", where, sources[0], targets[0])
    return sources[0], targets[0]


def advice(names: Iterable[str]) -> str:
    """How to go on when `names` shows no source and target."""
    labelled = any(LABEL.fullmatch(plain(name)) for name in names)
    return NAME_COLUMNS + f"; or, {AUGMENT}" * labelled


def is_text_name(name: str) -> bool:
    return _SOURCE.fullmatch(plain(name)) is not None
