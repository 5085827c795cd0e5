"""Jeffrey's divergence between the decoders' word distributions (equations 15 and 16)."""

from collections.abc import Iterable

import numpy as np

from dpage.metrics.checks import Rows, check_items
from dpage.metrics.tokens import Flags, Floats, Ints, Written, written

SHUFFLES = 5
TOP_WORDS = 10


def jd(outputs: Rows, *, tokenize: str = "none") -> float:
    """The mean KL divergence over ordered pairs of decoders, in nats; 0 for one decoder."""
    check_items(outputs)
    return divergence(word_counts(written(outputs, tokenize)))


def word_counts(text: Written) -> Floats:
    """(decoders, vocabulary)."""
    return _count(text, _cells(text, _owners(text)))


def divergence(counts: Floats) -> float:
    others = len(counts) - 1
    terms = _terms(counts.compress(counts.any(0), axis=1))
    return max(float(terms.sum()) / others, 0.0) if others else 0.0


def top_words(counts: Floats, vocabulary: list[str]) -> list[list[str]]:
    """For each decoder, the words of its own that add most to its KL to the others (Table 7)."""
    used = np.flatnonzero(counts.any(0))
    terms = _terms(counts[:, used]) * (counts[:, used] > 0)
    ranked = np.argsort(-terms, axis=1, kind="stable")[:, :TOP_WORDS]
    return [
        [vocabulary[used[word]] for word in best if row[word] > 0]
        for row, best in zip(terms, ranked, strict=True)
    ]


def noise_floor(text: Written, given: Flags, seed: int) -> float:
    """JD when chance decides which decoder wrote which of an item's outputs.

    `given` is (items, decoders). A decoder that gave an item no output is dealt none.
    """
    rng = np.random.default_rng(seed)
    shuffles = (rng.permuted(_owners(text), axis=1) for _ in range(SHUFFLES))
    if not given.all():
        shuffles = (_among_given(owners, given) for owners in shuffles)
    return float(np.mean([divergence(_count(text, _cells(text, owners))) for owners in shuffles]))


def resampled(text: Written, resamples: Iterable[Floats]) -> list[float]:
    """JD with each item counted as often as each resample drew it."""
    cells = _cells(text, _owners(text))
    item = np.repeat(np.arange(len(text.lengths)), text.lengths.sum(1))
    return [divergence(_count(text, cells, drawn.take(item))) for drawn in resamples]


def _terms(counts: Floats) -> Floats:
    """(decoders, words): Q_i(w) log(Q_i(w) / Q_j(w)), as a mean over all decoders j."""
    # In place, since the bootstrap comes here for each resample.
    shares = counts + 1  # a word that one decoder never wrote would make KL infinite
    shares /= shares.sum(1, keepdims=True)
    terms: Floats = np.log(shares)
    terms -= terms[0].copy()  # so that equal decoders give exactly 0
    terms -= terms.mean(0)
    terms *= shares
    return terms


def _owners(text: Written) -> Ints:
    items, decoders = text.lengths.shape
    return np.tile(np.arange(decoders), (items, 1))


def _among_given(owners: Ints, given: Flags) -> Ints:
    """Each item's shuffle, less the decoders that gave it nothing. A gap has no words to own."""
    dealt = np.zeros_like(owners)
    dealt[given] = owners[np.take_along_axis(given, owners, axis=1)]
    return dealt


def _cells(text: Written, owners: Ints) -> Ints:
    cells = np.repeat(owners.ravel() * len(text.vocabulary), text.lengths.ravel())
    cells += text.words
    return cells


def _count(text: Written, cells: Ints, weights: Floats | None = None) -> Floats:
    decoders, size = text.lengths.shape[1], len(text.vocabulary)
    counts = np.bincount(cells, weights, minlength=decoders * size)
    return counts.reshape(decoders, size).astype(np.float64, copy=False)
