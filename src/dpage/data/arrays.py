"""Pairs as flat arrays of token ids, so that training holds no Python object for each."""

from array import array
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Protocol, Self

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]

PAD = 0  # fills short rows; no backbone spells text with this id


class Tokens(Protocol):
    def encode_pair(self, source: str, target: str) -> tuple[list[int], list[int]]:
        """The ids of both texts, with no start or end marker."""
        ...


@dataclass(frozen=True)
class Ragged:
    tokens: NDArray[np.int32]
    starts: Ints
    lengths: Ints

    @classmethod
    def of(cls, tokens: object, lengths: object) -> Self:
        sizes = np.asarray(lengths, np.int64)
        return cls(np.asarray(tokens, np.int32), np.cumsum(sizes) - sizes, sizes)

    def padded(self, rows: Ints) -> Ints:
        """[rows, longest], padded on the right."""
        lengths = self.lengths[rows, None]
        steps = np.arange(lengths.max())
        tokens = self.tokens.take(self.starts[rows, None] + steps, mode="clip")
        return np.where(steps < lengths, tokens, PAD).astype(np.int64)


@dataclass(frozen=True)
class Pairs:
    sources: Ragged  # a run of pairs with the same source ids stores them once
    targets: Ragged
    source_of: Ints  # each pair's row in `sources`
    group_of: Ints  # equal for pairs of one source text, whose ids may differ by their slots
    too_long: int = 0
    measures: NDArray[np.float64] | None = None  # [pairs, n], of their texts

    def __len__(self) -> int:
        return len(self.source_of)


def encode_pairs(
    pairs: Iterable[tuple[str, str]],
    tokens: Tokens,
    max_length: int,
    measure: Callable[[str, str], Sequence[float]] | None = None,
) -> Pairs:
    """Encode pairs whose equal sources are adjacent, counting and leaving out the over-long."""
    sources, targets = array("i"), array("i")
    source_lengths, target_lengths, source_of, group_of = (array("q") for _ in range(4))
    measures = array("d")
    last_text, last_ids, group, too_long = None, None, -1, 0
    for text, target_text in pairs:
        source, target = tokens.encode_pair(text, target_text)
        if max(len(source), len(target)) > max_length:
            too_long += 1
            continue
        if source != last_ids:
            sources.extend(source)
            source_lengths.append(len(source))
        group += text != last_text
        last_text, last_ids = text, source
        targets.extend(target)
        target_lengths.append(len(target))
        source_of.append(len(source_lengths) - 1)
        group_of.append(group)
        if measure:
            measures.extend(measure(text, target_text))
    return Pairs(
        Ragged.of(sources, source_lengths),
        Ragged.of(targets, target_lengths),
        np.asarray(source_of),
        np.asarray(group_of),
        too_long,
        np.asarray(measures).reshape(len(source_of), -1) if measures else None,
    )


def save_pairs(pairs: Pairs, folder: Path) -> None:
    """As a .npy file for each array."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, value in vars(pairs).items():
        parts = vars(value) if isinstance(value, Ragged) else {"": value}
        for part, values in parts.items():
            if values is not None:
                np.save(folder / f"{name}{part and '-'}{part}.npy", values)


def map_pairs(folder: Path) -> Pairs:
    """What `save_pairs` wrote, mapped from disk, so that jobs share one copy in memory."""
    found = {path.stem: np.asarray(np.load(path, "r")) for path in folder.glob("*.npy")}
    sources, targets = (
        Ragged(*(found[f"{side}-{part.name}"] for part in fields(Ragged)))
        for side in ("sources", "targets")
    )
    rest = found["source_of"], found["group_of"], int(found["too_long"]), found.get("measures")
    return Pairs(sources, targets, *rest)
