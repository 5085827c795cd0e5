"""Outputs that repeat the source, a reference or each other, token for token."""

from itertools import count

import numpy as np

from dpage.metrics.tokens import Chunk, Ints


def exact_repeats(chunk: Chunk) -> dict[str, Ints]:
    """For each item, how many outputs are copies or duplicates, and how many references are met."""
    first: dict[str, int] = {}  # a text's identity is the place where it first occurs
    identities = np.fromiter(map(first.setdefault, chunk.texts, count()), np.int64)
    sources, outputs, references = chunk.by_role(identities)
    met = (outputs[chunk.reference_items] == references[:, None]).any(1)
    return {
        "copies": (outputs == sources[:, None]).sum(1),
        "duplicates": (np.diff(np.sort(outputs)) == 0).sum(1),
        "covered": np.bincount(chunk.reference_items[met], minlength=chunk.items),
    }


def cut_or_padded(chunk: Chunk, shared_words: Ints) -> Ints:
    """(items, decoders): 1 where the output only drops words of its source, or only adds some.

    `shared_words` counts the words that each has in common with its source, in any order. It
    leaves few outputs whose order needs checking.
    """
    source_lengths, lengths, _ = chunk.by_role(chunk.lengths)
    source_lengths = source_lengths[:, None]
    likely = (shared_words == np.minimum(lengths, source_lengths)) & (lengths != source_lengths)
    found = np.zeros(lengths.size, np.int8)
    for output in np.flatnonzero(likely).tolist():
        pair = chunk.texts[output // chunk.decoders], chunk.texts[chunk.items + output]
        found[output] = _is_within(*sorted(pair, key=len))
    return found.reshape(lengths.shape)


def _is_within(short: str, long: str) -> bool:
    rest = iter(long.split())
    return all(word in rest for word in short.split())
