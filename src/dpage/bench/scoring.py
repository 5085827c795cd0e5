"""`score`, with all its metrics, against sacrebleu's BLEU alone."""

from time import perf_counter
from typing import Any

import numpy as np
from sacrebleu.metrics.bleu import BLEU

from dpage.metrics import score

WORDS = 50_000
MEAN_LENGTH = 7
REPLACED, DROPPED = 0.25, 0.05  # shares of a source's words, in each rewrite of it


def paraphrase_like(
    items: int, decoders: int = 8, seed: int = 0
) -> tuple[list[str], list[list[str]], list[list[str]]]:
    """Sources of Zipfian words, with `decoders` rewrites of each and one to three references."""
    rng = np.random.default_rng(seed)
    words = np.array([f"w{rank}" for rank in range(WORDS)], dtype=object)
    cumulative = np.cumsum(1 / np.arange(1, WORDS + 1))
    sources, outputs, references = [], [], []
    for length in 2 + rng.poisson(MEAN_LENGTH - 2, items):
        shape = 1 + decoders + int(rng.integers(1, 4)), length
        drawn = words[cumulative.searchsorted(rng.random(shape) * cumulative[-1])]
        chance = rng.random(shape)
        rewrites = np.where(chance < REPLACED, drawn, drawn[0])
        rewrites[chance > 1 - DROPPED] = ""
        texts = [" ".join(filter(None, row)) for row in rewrites[1:].tolist()]
        sources.append(" ".join(drawn[0]))
        outputs.append(texts[:decoders])
        references.append(texts[decoders:])
    return sources, outputs, references


def compare(items: int) -> dict[str, Any]:
    """`score_vs_sacrebleu` is sacrebleu's time over ours, so more is better."""
    sources, outputs, references = paraphrase_like(items)
    # sacrebleu wants streams. Making them is not counted against it.
    hypotheses = [list(stream) for stream in zip(*outputs, strict=True)]
    streams: list[list[Any]] = [
        [row[index] if index < len(row) else None for row in references]
        for index in range(max(map(len, references)))
    ]

    start = perf_counter()
    ours = score(sources, outputs, references)["bleu"]
    middle = perf_counter()
    metric = BLEU(tokenize="none", smooth_method="add-k", smooth_value=1, references=streams)
    theirs = [metric.corpus_score(stream, None).score / 100 for stream in hypotheses]
    end = perf_counter()

    return {
        "score_vs_sacrebleu": (end - middle) / (middle - start),
        "score_seconds": middle - start,
        "sacrebleu_seconds": end - middle,
        "largest_bleu_difference": max(abs(a - b) for a, b in zip(ours, theirs, strict=True)),
    }
