"""From a corpus to a folder of train, valid and test pairs, and reading them back."""

import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from dpage.config.corpus import PairFile, RealCorpus
from dpage.data.given import GivenSplits, report_overlap
from dpage.data.pairs import Pair, no_pairs
from dpage.data.pairs_on_disk import (
    PairsOnDisk,
    Rows,
    fill,
    lines_at,
    made_of_common_words,
    text_keys,
)
from dpage.data.split import SPLITS, as_given, distinct, overlap, shared_sources, split
from dpage.errors import DpageError
from dpage.files import atomic, checksum, reading, write_json

GIVEN = "given"  # the stats' `split`, for a user's corpus that came with its splits
UNCOMMON = "holds an uncommon word"  # why `common_words` drops a pair


@dataclass(frozen=True)
class Raw:
    """A corpus before it is split. Its pairs stream, and can be read once."""

    pairs: Iterable[Pair]
    checksums: dict[str, str] = field(default_factory=dict)
    label_names: list[str] | None = None
    labels: list[int] | None = None  # of each pair
    groups: list[str] | None = None  # of each pair, where more than a source must stay together
    splits: dict[str, Rows] | None = None  # the rows of each, if the corpus comes with its own
    given: GivenSplits | None = None  # knows a user's own splits, once `pairs` has been read


def prepare(file: PairFile, out: Path) -> dict[str, Any]:
    """Read a user's file of pairs, and `write_splits`."""
    # A pipe can be read only once, and `read_pairs` reports what is missing.
    paths = [path for path in file.local_files() if path.is_file()]
    namesakes = len({path.name for path in paths}) < len(paths)
    checksums = {str(path) if namesakes else path.name: checksum(path) for path in paths}
    dropped: Counter[str] = Counter()
    given = GivenSplits(file, dropped)
    stats = write_splits(Raw(given.pairs(), checksums, given=given), file.kind, file, dropped, out)
    if stats["split"] == GIVEN:
        report_overlap(file.path, stats["shared_sources"])
    return stats


def write_splits(
    raw: Raw, kind: str, corpus: RealCorpus, dropped: Counter[str], out: Path
) -> dict[str, Any]:
    """Write the splits into `out`, and last stats.json, whose content is also returned."""
    out.mkdir(parents=True, exist_ok=True)
    # Beside the output, because the system's temporary folder may be held in memory.
    with tempfile.TemporaryFile(dir=out) as file:
        pairs = tqdm(raw.pairs, "reading", unit=" pairs", delay=2, leave=False, disable=None)
        stored = fill(file, pairs, corpus.seed)
        read = len(stored.source) + dropped.total()
        if given := raw.given.rows() if raw.given else None:
            splits = as_given(stored, given, corpus, dropped)
        else:
            splits = raw.splits or _split(corpus, kind, raw, stored, dropped)
        (out / "stats.json").unlink(missing_ok=True)  # it vouches for the files beside it
        for name in SPLITS:
            _write_split(out, name, stored, splits[name], raw.labels)
    stats = {
        "kind": kind,
        "split": GIVEN if given else corpus.split,
        "read": read,
        "dropped": dict(+dropped),
        "pairs": {name: len(splits[name]) for name in SPLITS},
        "sources": {name: len(distinct(stored.source[splits[name]])) for name in SPLITS},
        "overlap": overlap(stored, splits["train"], splits["test"]),
        "labels": raw.label_names,
        "checksums": raw.checksums,
    }
    if given:
        stats["shared_sources"] = shared_sources(stored, splits)
    write_json(out / "stats.json", stats)
    return stats


def _split(
    corpus: RealCorpus, kind: str, raw: Raw, stored: PairsOnDisk, dropped: Counter[str]
) -> dict[str, Rows]:
    if corpus.common_words is None:
        rows = np.arange(len(stored.source))
    else:
        rows = np.flatnonzero(made_of_common_words(stored, corpus.common_words))
        dropped[UNCOMMON] += len(stored.source) - len(rows)
    if not len(rows):
        raise DpageError(no_pairs(", ".join(raw.checksums) or kind, +dropped))
    groups = None if raw.groups is None else text_keys(raw.groups, corpus.seed)
    return split(stored, rows, groups, corpus, dropped)


def _write_split(
    out: Path, name: str, stored: PairsOnDisk, rows: Rows, labels: list[int] | None
) -> None:
    _write_lines(out / f"{name}.tsv", lines_at(stored, rows))
    if labels is None:
        (out / f"{name}.labels").unlink(missing_ok=True)
    else:
        _write_lines(out / f"{name}.labels", (b"%d\n" % labels[row] for row in rows))


def _write_lines(path: Path, lines: Iterable[bytes]) -> None:
    with atomic(path) as partial, partial.open("wb") as file:
        file.writelines(lines)


def read_split(folder: Path, name: str) -> Iterator[Pair]:
    """Stream the pairs that `prepare` wrote for `train`, `valid` or `test`."""
    path = folder / f"{name}.tsv"
    with reading(path), path.open(encoding="utf-8", newline="\n") as file:
        for line in file:
            source, _, target = line.removesuffix("\n").partition("\t")
            yield source, target


def read_items(folder: Path, name: str) -> tuple[list[str], list[list[str]]]:
    """A split's distinct sources, and the targets of each."""
    items: dict[str, list[str]] = {}
    for source, target in read_split(folder, name):
        items.setdefault(source, []).append(target)
    return list(items), list(items.values())


def read_labels(folder: Path, name: str) -> list[int] | None:
    """Each pair's true pattern, as an index into the stats' `labels`, if the corpus knows it."""
    path = folder / f"{name}.labels"
    return [int(label) for label in path.read_bytes().split()] if path.exists() else None
