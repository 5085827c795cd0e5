"""Millions of pairs without a Python object for each: text on disk, and hashes in memory."""

from array import array
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from hashlib import blake2b
from typing import IO

import numpy as np
from numpy.typing import NDArray

# A text's key is a 64-bit hash salted with the seed. Equal keys stand for equal texts (among ten
# million texts, two collide once in 370,000 corpora), and sorting by key is a seeded shuffle.
Keys = NDArray[np.uint64]
Rows = NDArray[np.intp]  # pairs, by their position in the file

_BLOCK = 1 << 16


@dataclass(frozen=True)
class PairsOnDisk:
    file: IO[bytes]  # one `source<TAB>target` line for each pair
    offsets: NDArray[np.int64]  # where each line starts, and where the last one ends
    source: Keys
    target: Keys


def text_keys(texts: Iterable[str], seed: int) -> Keys:
    salt = seed.to_bytes(8)
    digests = (blake2b(salt + text.encode(), digest_size=8).digest() for text in texts)
    return np.frombuffer(b"".join(digests), "<u8")


def fill(file: IO[bytes], pairs: Iterable[tuple[str, str]], seed: int) -> PairsOnDisk:
    salt = seed.to_bytes(8)
    offsets, sources, targets = array("q", [0]), bytearray(), bytearray()
    end, previous, key = 0, None, b""
    for source, target in pairs:
        if source != previous:  # most corpora list a source's pairs together
            previous, key = source, blake2b(salt + source.encode(), digest_size=8).digest()
        sources += key
        targets += blake2b(salt + target.encode(), digest_size=8).digest()
        end += file.write(f"{source}\t{target}\n".encode())
        offsets.append(end)
    file.flush()
    return PairsOnDisk(
        file,
        np.frombuffer(offsets, np.int64),
        np.frombuffer(sources, "<u8"),
        np.frombuffer(targets, "<u8"),
    )


def lines_at(stored: PairsOnDisk, rows: Rows) -> Iterator[bytes]:
    # Unbuffered, since each read is short and lands somewhere new.
    with open(stored.file.fileno(), "rb", buffering=0, closefd=False) as file:
        for first in range(0, len(rows), _BLOCK):
            block = rows[first : first + _BLOCK]
            starts, ends = stored.offsets[block].tolist(), stored.offsets[block + 1].tolist()
            for start, end in zip(starts, ends, strict=True):
                file.seek(start)
                yield file.read(end - start)


def made_of_common_words(stored: PairsOnDisk, count: int) -> NDArray[np.bool_]:
    """For each pair, whether all its words are among the corpus's `count` commonest."""
    words: Counter[bytes] = Counter()
    stored.file.seek(0)
    while lines := stored.file.readlines(_BLOCK):
        words.update(b"".join(lines).split())
    common = {word for word, _ in words.most_common(count)}
    stored.file.seek(0)
    return np.fromiter((common.issuperset(line.split()) for line in stored.file), np.bool_)
