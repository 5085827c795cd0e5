"""Made-up pairs and search results in the shapes that the preset `large` has on `meteor`."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from dpage.config.settings import Decoding
from dpage.data.arrays import Ints, Pairs, Ragged
from dpage.models.lstm.search import Model
from dpage.models.lstm.stepper import Hypotheses
from dpage.models.lstm.vocabulary import EOS, SPECIALS, Source

# As counted in that corpus.
WORDS, TRAINING_PAIRS, TEST_SOURCES = 41_676, 4_500_000, 258_690
TARGETS_A_SOURCE, TOKENS_A_TEXT = 10.5, 3
LONGEST = 7
POOL = 3  # a source's decoders draw their outputs from a pool of so many times one list's length


def _words(random: np.random.Generator, *shape: int) -> Ints:
    """By Zipf's law."""
    return SPECIALS + (WORDS ** random.random(shape)).astype(np.int64) - 1


def _lengths(random: np.random.Generator, *shape: int) -> Ints:
    return (1 + random.poisson(TOKENS_A_TEXT - 1, shape)).clip(max=LONGEST)


def _rewritten(random: np.random.Generator, sources: Ints, lengths: Ints) -> Ints:
    """[..., LONGEST + 1]: about half of each source's words, and new ones, up to an end marker."""
    kept = (random.random(sources.shape) < 0.5) & (sources >= SPECIALS)
    ids = np.where(kept, sources, _words(random, *sources.shape))
    return np.where(np.arange(LONGEST + 1) < lengths[..., None], ids, EOS)


def made_up_pairs(count: int) -> Pairs:
    random = np.random.default_rng(0)
    sizes = 1 + random.negative_binomial(2, 2 / (1 + TARGETS_A_SOURCE), count // 8)
    source_of = np.arange(len(sizes)).repeat(sizes)[:count]
    lengths = _lengths(random, len(sizes)), _lengths(random, len(source_of))
    sources = _rewritten(random, np.zeros((len(sizes), LONGEST + 1), np.int64), lengths[0])
    targets = _rewritten(random, sources[source_of], lengths[1])
    sides = zip((sources, targets), lengths, strict=True)
    ragged = [Ragged.of(ids[ids != EOS], own) for ids, own in sides]
    return Pairs(ragged[0], ragged[1], source_of, source_of)


def as_text(texts: Ragged, rows: Ints) -> list[str]:
    return [" ".join(f"w{word}" for word in row if word) for row in texts.padded(rows).tolist()]


@dataclass(frozen=True)
class InstantSearch(Model):
    """A model whose search takes no time once it has been asked, so that only the rest is timed."""

    answers: dict[object, list[tuple[Ints, Hypotheses]]] = field(default_factory=dict)

    def search(
        self, sources: Sequence[Source], decoders: Sequence[int], settings: Decoding, best: int
    ) -> list[tuple[Ints, Hypotheses]]:
        if (key := (len(sources), tuple(decoders), best)) not in self.answers:
            self.answers[key] = [_made_up_search(sources, len(decoders), best)]
        return self.answers[key]


def _made_up_search(sources: Sequence[Source], decoders: int, best: int) -> tuple[Ints, Hypotheses]:
    """Scores fall as the logarithm of the rank, and the decoders' lists overlap."""
    random, pool = np.random.default_rng(0), POOL * best
    padded = np.array([one.ids + [EOS] * (LONGEST + 1 - len(one.ids)) for one in sources])
    texts = _rewritten(random, padded[:, None].repeat(pool, 1), _lengths(random, len(padded), pool))
    rows = np.arange(len(sources)).repeat(decoders)
    scores = -2 - np.log(np.arange(1, pool + 1)) + random.normal(0, 0.5, (len(rows), pool))
    order = np.argsort(-scores)[:, :best]
    ids = texts[rows[:, None], order]
    return rows, Hypotheses(ids, np.zeros_like(ids), np.take_along_axis(scores, order, 1))
