"""Removing duplicates and holding data out, on keys alone: sorting by key is the shuffle."""

import logging
from collections import Counter
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from dpage.config.corpus import RealCorpus
from dpage.data.pairs_on_disk import Keys, PairsOnDisk, Rows
from dpage.errors import DpageError

log = logging.getLogger(__name__)

SPLITS = ("train", "valid", "test")
AUTOMATIC_ONE_IN = 20
AUTOMATIC_AT_MOST = {"test": 1000, "valid": 2000}


def split(
    stored: PairsOnDisk, rows: Rows, groups: Keys | None, corpus: RealCorpus, dropped: Counter[str]
) -> dict[str, Rows]:
    """Share `rows` out among train, valid and test, each with a source's pairs adjacent."""
    rows = _without_duplicates(stored, rows, dropped)
    if corpus.split == "pairs":
        splits = _by_pairs(stored, rows, corpus)
    else:
        splits = _by_sources(stored, rows, groups, corpus, dropped)
    whole = len(splits["train"])
    splits["train"] = _capped(stored, splits["train"], corpus)
    dropped["over the cap on training pairs"] += whole - len(splits["train"])
    return {name: _by_source(stored, part) for name, part in splits.items()}


def as_given(
    stored: PairsOnDisk, given: dict[str, Rows], corpus: RealCorpus, dropped: Counter[str]
) -> dict[str, Rows]:
    """Keep a corpus's own splits whole. One that it lacks is taken from the training sources."""
    unused: list[str] = [
        name for name in ("valid", "test") if name in given and getattr(corpus, name)
    ]
    unused += ["common_words"] * bool(corpus.common_words) + ["split"] * (corpus.split == "pairs")
    if unused:
        raise DpageError(f"the corpus has splits of its own, so leave out the key {unused[0]}")
    splits, rows = dict(given), given["train"]
    for name in ("test", "valid"):
        if name not in given:
            sources = distinct(stored.source[rows])
            automatic = min(len(sources) // AUTOMATIC_ONE_IN, AUTOMATIC_AT_MOST[name])
            size = getattr(corpus, name) or automatic
            if size >= len(sources):
                raise DpageError(
                    f"the corpus has {len(sources):,} training sources, too few to hold out "
                    f"{size:,} for {name} and train on the rest; lower {name}"
                )
            log.info("no %s split is given, so %d training sources are held out", name, size)
            held = _among(stored.source[rows], sources[:size])
            splits[name], rows = rows[held], rows[~held]
    splits["train"] = _capped(stored, rows, corpus)
    dropped["over the cap on training pairs"] += len(rows) - len(splits["train"])
    # Training needs a source's pairs together. The test pairs stay as other systems read them.
    return splits | {name: _grouped(stored, splits[name]) for name in ("train", "valid")}


def _grouped(stored: PairsOnDisk, rows: Rows) -> Rows:
    """Each pair moves up to the first one with its source."""
    _, first, group = np.unique(stored.source[rows], return_index=True, return_inverse=True)
    return rows[first[group].argsort(kind="stable")]


def _without_duplicates(stored: PairsOnDisk, rows: Rows, dropped: Counter[str]) -> Rows:
    """The first row of each distinct pair, in random order."""
    keys = _pair_keys(stored.source[rows], stored.target[rows])
    order = keys.argsort(kind="stable")
    keys.sort()  # in place, where np.unique would hold three more copies
    order = order[_firsts(keys)]
    dropped["duplicate"] += len(rows) - len(order)
    return rows[order]


def _by_pairs(stored: PairsOnDisk, rows: Rows, corpus: RealCorpus) -> dict[str, Rows]:
    enough = len(distinct(stored.source[rows])) >= AUTOMATIC_ONE_IN
    test, valid = _sizes(corpus, len(rows), "pairs", enough)
    return {"train": rows[test + valid :], "valid": rows[test : test + valid], "test": rows[:test]}


def _by_sources(
    stored: PairsOnDisk, rows: Rows, groups: Keys | None, corpus: RealCorpus, dropped: Counter[str]
) -> dict[str, Rows]:
    units, noun = (stored.source, "sources") if groups is None else (groups, "verses")
    test, valid = _sizes(corpus, len(distinct(units[rows])), noun)
    splits = {}
    for name, size in ("test", test), ("valid", valid):
        held = _among(units[rows], distinct(units[rows])[:size])
        splits[name], rows = rows[held], rows[~held]
        sources = distinct(stored.source[splits[name]])
        leaks = _among(stored.source[rows], sources) | _among(stored.target[rows], sources)
        dropped["holds a held-out source"] += int(leaks.sum())
        rows = rows[~leaks]
    if not len(rows):
        raise DpageError(
            f"no training pair is left once {test:,} test and {valid:,} valid {noun} are held out "
            "on either side; lower test and valid, or split by pairs"
        )
    return {"train": rows, "valid": splits["valid"], "test": splits["test"]}


def _sizes(corpus: RealCorpus, total: int, noun: str, enough: bool = True) -> tuple[int, int]:
    automatic = total // AUTOMATIC_ONE_IN if enough else 0
    test = corpus.test or min(automatic, AUTOMATIC_AT_MOST["test"])
    valid = corpus.valid or min(automatic, AUTOMATIC_AT_MOST["valid"])
    if test + valid >= total:
        raise DpageError(
            f"the corpus has {total:,} {noun}, too few to hold out {test:,} for test and "
            f"{valid:,} for valid and train on the rest; lower test and valid"
        )
    return test, valid


def _capped(stored: PairsOnDisk, rows: Rows, corpus: RealCorpus) -> Rows:
    if corpus.train is None or len(rows) <= corpus.train:
        return rows
    if corpus.split == "pairs":
        return rows[: corpus.train]
    sources = stored.source[rows]
    first_left_out = np.partition(sources, corpus.train)[corpus.train]
    kept: Rows = rows[sources < first_left_out]
    if not len(kept):
        raise DpageError(f"train is {corpus.train}, too few pairs for one whole source; raise it")
    return kept


def _by_source(stored: PairsOnDisk, rows: Rows) -> Rows:
    rows = np.sort(rows)  # a source's targets keep the corpus's order
    return rows[stored.source[rows].argsort(kind="stable")]


def overlap(stored: PairsOnDisk, train: Rows, test: Rows) -> dict[str, float]:
    """How much of the test data a model has seen in training."""
    sources = distinct(stored.source[test])
    as_source = _among(sources, distinct(stored.source[train]))
    as_target = _among(sources, distinct(stored.target[train]))
    trained = distinct(_pair_keys(stored.source[train], stored.target[train]))
    seen = {
        "sources": as_source,
        "either_side": as_source | as_target,
        "reversed": _among(_pair_keys(stored.target[test], stored.source[test]), trained),
    }
    return {name: float(found.mean()) if len(found) else 0.0 for name, found in seen.items()}


def shared_sources(stored: PairsOnDisk, splits: dict[str, Rows]) -> dict[str, int]:
    """For each two splits, as in `train_test`, how many sources are in both."""
    sources = {name: distinct(stored.source[splits[name]]) for name in SPLITS}
    return {
        f"{first}_{second}": int(_among(sources[second], sources[first]).sum())
        for first, second in combinations(sources, 2)
    }


def distinct(keys: Keys) -> Keys:
    keys = np.sort(keys)
    return keys[_firsts(keys)]


def _pair_keys(source: Keys, target: Keys) -> Keys:
    # Any large odd factor will do: it keeps a pair apart from its reverse.
    keys = source * np.uint64(0x9E3779B97F4A7C15)
    keys += target
    return keys


def _firsts(ordered: Keys) -> NDArray[np.bool_]:
    firsts = np.ones(len(ordered), np.bool_)
    firsts[1:] = ordered[1:] != ordered[:-1]
    return firsts


def _among(keys: Keys, ordered: Keys) -> NDArray[np.bool_]:
    """np.isin, without its sorted copies of `keys`."""
    if not len(ordered):
        return np.zeros(len(keys), np.bool_)
    found: NDArray[np.bool_] = ordered.take(ordered.searchsorted(keys), mode="clip") == keys
    return found
