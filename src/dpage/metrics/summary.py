"""All metrics from one pass over the texts: statistics for each item, then one aggregation."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
import sacrebleu
from numpy.typing import NDArray

from dpage.errors import DpageError
from dpage.metrics.bleu import against_each_other, against_references, against_source, corpus_bleu
from dpage.metrics.bootstrap import centred_interval, draws, interval, weighted_sum
from dpage.metrics.checks import Rows, check_items
from dpage.metrics.distinct import distinct_share
from dpage.metrics.jd import divergence, noise_floor, resampled, top_words, word_counts
from dpage.metrics.ngrams import count_ngrams
from dpage.metrics.repeats import cut_or_padded, exact_repeats
from dpage.metrics.sari import item_sari
from dpage.metrics.tokens import Chunk, Floats, Vocabulary, Written, chunks, output_words

IBLEU_ALPHA = 0.8

Statistics = dict[str, NDArray[Any]]  # the first axis of each is the item


def score(
    sources: Sequence[str],
    outputs: Rows,
    references: Rows,
    *,
    tokenize: str = "none",
    resamples: int = 0,
    seed: int = 0,
) -> dict[str, Any]:
    """Every metric, ready for JSON, with 95% bootstrap intervals if `resamples` is above 0."""
    _check_bootstrap(resamples, seed, fewest=0)
    statistics, text = _gather(sources, outputs, references, tokenize)
    items, decoders = text.lengths.shape
    counts = word_counts(text)
    result = {
        "items": items,
        "decoders": decoders,
        "signature": f"bleu:add-1|sari:xu2016|jd:add-1|tok:{tokenize}"
        f"|sacrebleu:{sacrebleu.__version__}",
        **_aggregate(statistics, np.ones(items)),
        "length": text.lengths.mean(0).tolist(),
        "cut_or_padded": statistics["cut_or_padded"].mean(0).tolist(),
        "source_length": float(statistics["source_length"].mean()),
        "distinct_1": distinct_share(text, 1),
        "distinct_2": distinct_share(text, 2),
        "jd": divergence(counts),
        "jd_floor": noise_floor(text, seed) if decoders > 1 else None,
        "copies": float(statistics["copies"].mean()) / decoders,
        "duplicates": float(statistics["duplicates"].mean()) / decoders,
        "empty": float((text.lengths == 0).mean()),
        "top_words": top_words(counts, text.vocabulary),
    }
    if resamples:
        samples = [_means(statistics, drawn) for drawn in draws(items, resamples, seed)]
        result["intervals"] = {
            name: None if result[name] is None else interval([means[name] for means in samples])
            for name in ("bleu", "sari", "ibleu", "pairwise_bleu", "coverage")
        }
        spread = resampled(text, draws(items, resamples, seed))
        result["intervals"]["jd"] = centred_interval(spread, result["jd"])
    return result


def paired_difference(
    sources: Sequence[str],
    outputs_a: Rows,
    outputs_b: Rows,
    references: Rows,
    *,
    tokenize: str = "none",
    resamples: int = 1000,
    seed: int = 0,
) -> dict[str, Any]:
    """System a minus system b, with 95% intervals from resampling the same items for both.

    `pairwise_bleu` is None if either has only one decoder.
    """
    _check_bootstrap(resamples, seed, fewest=1)
    a, b = (_gather(sources, rows, references, tokenize)[0] for rows in (outputs_a, outputs_b))

    def difference(weights: Floats) -> dict[str, float]:
        of_a, of_b = _means(a, weights), _means(b, weights)
        return {name: of_a[name] - of_b[name] for name in of_a if name in of_b}

    measured = difference(np.ones(len(sources)))
    samples = [difference(drawn) for drawn in draws(len(sources), resamples, seed)]
    return {
        name: {"value": measured[name], "interval": interval([each[name] for each in samples])}
        if name in measured
        else None
        for name in ("bleu", "ibleu", "pairwise_bleu")
    }


def _check_bootstrap(resamples: int, seed: int, fewest: int) -> None:
    if resamples < fewest:
        raise DpageError(f"resamples must be at least {fewest}, not {resamples}")
    if seed < 0:
        raise DpageError(f"seed must be at least 0, not {seed}")


def _gather(
    sources: Sequence[str], outputs: Rows, references: Rows, tokenize: str
) -> tuple[Statistics, Written]:
    check_items(outputs, sources=sources, references=references)
    vocabulary = Vocabulary(tokenize)
    parts = defaultdict(list)
    words = []
    for chunk in chunks(sources, outputs, references, vocabulary):
        words.append(output_words(chunk))
        for name, values in _statistics(chunk).items():
            parts[name].append(values)
    statistics = {name: np.concatenate(parts.pop(name)) for name in list(parts)}
    return statistics, Written(np.concatenate(words), statistics["length"], vocabulary.words())


def _statistics(chunk: Chunk) -> Statistics:
    tables = count_ngrams(chunk)
    source_lengths, lengths, _ = chunk.by_role(chunk.lengths)
    self_bleu = against_source(chunk, tables)
    return {
        "bleu": against_references(chunk, tables),
        "self_bleu": self_bleu,
        "pairwise_bleu": against_each_other(chunk, tables),
        "sari": item_sari(chunk, tables),
        "cut_or_padded": cut_or_padded(chunk, shared_words=self_bleu[..., 2]),
        "length": lengths,
        "source_length": source_lengths,
        "references": chunk.reference_counts,
        **exact_repeats(chunk),
    }


def _aggregate(statistics: Statistics, weights: Floats) -> dict[str, Any]:
    """The metrics that get an interval, with each item counted as often as its weight."""

    def total(name: str) -> Floats:
        return weighted_sum(weights, statistics[name])

    bleu = [corpus_bleu(decoder) for decoder in total("bleu")]
    self_bleu = [corpus_bleu(decoder) for decoder in total("self_bleu")]
    return {
        "bleu": bleu,
        "sari": (total("sari") / len(weights)).tolist(),
        "ibleu": [
            IBLEU_ALPHA * fidelity - (1 - IBLEU_ALPHA) * copying
            for fidelity, copying in zip(bleu, self_bleu, strict=True)
        ],
        "self_bleu": self_bleu,
        "pairwise_bleu": corpus_bleu(total("pairwise_bleu")) if len(bleu) > 1 else None,
        "coverage": float(total("covered") / total("references")),
    }


def _means(statistics: Statistics, weights: Floats) -> dict[str, float]:
    values = _aggregate(statistics, weights)
    return {name: float(np.mean(value)) for name, value in values.items() if value is not None}
