"""From a corpus's settings to a folder of train, valid and test pairs, and reading them back."""

import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Any

import numpy as np
from tqdm import tqdm

from dpage.config.corpus import Corpus, Real, Synthetic
from dpage.data import corpora
from dpage.data.bible import bible
from dpage.data.corpora import Raw
from dpage.data.lines import reading
from dpage.data.pairs import Pair, no_pairs
from dpage.data.pairs_on_disk import (
    PairsOnDisk,
    Rows,
    fill,
    lines_at,
    made_of_common_words,
    text_keys,
)
from dpage.data.split import distinct, overlap, split
from dpage.data.synthetic import generate
from dpage.data.toy import toy
from dpage.errors import DpageError
from dpage.files import atomic, write_json

SPLITS = ("train", "valid", "test")


def prepare(corpus: Corpus, out: Path, downloads: Path) -> dict[str, Any]:
    """Write the splits into `out`, and last stats.json, whose content is also returned."""
    out.mkdir(parents=True, exist_ok=True)
    dropped: Counter[str] = Counter()
    # Beside the output, because the system's temporary folder may be held in memory.
    with tempfile.TemporaryFile(dir=out) as file:
        if isinstance(corpus, Synthetic):
            raw, stored, splits = _generated(corpus, file)
        else:
            raw = _open(corpus, downloads, dropped)
            pairs = tqdm(raw.pairs, "reading", unit=" pairs", delay=2, leave=False, disable=None)
            stored = fill(file, pairs, corpus.seed)
        read = len(stored.source) + dropped.total()
        if not isinstance(corpus, Synthetic):
            splits = _split(corpus, raw, stored, dropped)
        (out / "stats.json").unlink(missing_ok=True)  # it vouches for the files beside it
        for name in SPLITS:
            _write_split(out, name, stored, splits[name], raw.labels)
    stats = {
        "kind": corpus.kind,
        "split": "sources" if isinstance(corpus, Synthetic) else corpus.split,
        "read": read,
        "dropped": dict(+dropped),
        "pairs": {name: len(splits[name]) for name in SPLITS},
        "sources": {name: len(distinct(stored.source[splits[name]])) for name in SPLITS},
        "overlap": overlap(stored, splits["train"], splits["test"]),
        "labels": raw.label_names,
        "checksums": raw.checksums,
    }
    write_json(out / "stats.json", stats)
    return stats


def _open(corpus: Real, downloads: Path, dropped: Counter[str]) -> Raw:
    match corpus.kind:
        case "file":
            return corpora.pair_file(corpus, dropped)
        case "ppdb":
            return corpora.ppdb(corpus, downloads, dropped)
        case "paralex":
            return corpora.paralex(corpus, downloads, dropped)
        case "prakash":
            return corpora.prakash(corpus, downloads, dropped)
        case "meteor":
            return corpora.meteor(corpus, downloads, dropped)
        case "bible":
            return bible(corpus, downloads, dropped)
        case "toy":
            return toy(corpus)


def _generated(corpus: Synthetic, file: IO[bytes]) -> tuple[Raw, PairsOnDisk, dict[str, Rows]]:
    names, parts = generate(corpus)
    examples = [example for name in SPLITS for example in parts[name]]
    pairs = ((source, target) for source, target, _ in examples)
    raw = Raw(pairs, label_names=names, labels=[pattern for _, _, pattern in examples])
    ends = np.cumsum([len(parts[name]) for name in SPLITS])
    rows = np.split(np.arange(len(examples)), ends[:-1])
    return raw, fill(file, raw.pairs, corpus.seed), dict(zip(SPLITS, rows, strict=True))


def _split(corpus: Real, raw: Raw, stored: PairsOnDisk, dropped: Counter[str]) -> dict[str, Rows]:
    if corpus.common_words is None:
        rows = np.arange(len(stored.source))
    else:
        rows = np.flatnonzero(made_of_common_words(stored, corpus.common_words))
        dropped["holds an uncommon word"] += len(stored.source) - len(rows)
    if not len(rows):
        raise DpageError(no_pairs(", ".join(raw.checksums) or corpus.kind, +dropped))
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
