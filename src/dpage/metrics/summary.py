"""All metrics from one pass over the texts: statistics for each item, then one aggregation."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, cast

import numpy as np
import sacrebleu

from dpage.errors import DpageError
from dpage.metrics import standard_bleu
from dpage.metrics.added import added_metrics
from dpage.metrics.bleu import against_each_other, against_references, against_source, corpus_bleu
from dpage.metrics.bootstrap import centred_interval, draws, interval, weighted_sum
from dpage.metrics.checks import Rows, check_items
from dpage.metrics.distinct import distinct_share
from dpage.metrics.gaps import Gapped, without_gaps
from dpage.metrics.jd import divergence, noise_floor, resampled, top_words, word_counts
from dpage.metrics.ngrams import count_ngrams
from dpage.metrics.repeats import cut_or_padded, exact_repeats
from dpage.metrics.rouge import item_rouge_l
from dpage.metrics.sari import item_sari
from dpage.metrics.tokens import (
    Chunk,
    Floats,
    Statistics,
    Vocabulary,
    Written,
    chunks,
    output_words,
)

IBLEU_ALPHA = 0.8
STANDARD = ("sacrebleu", "rouge_l")  # each tokenises in its own way, so takes more time


def score(
    sources: Sequence[str],
    outputs: Rows,
    references: Rows,
    *,
    tokenize: str = "none",
    resamples: int = 0,
    seed: int = 0,
    standard: bool = False,
) -> dict[str, Any]:
    """The metrics, ready for JSON, with 95% bootstrap intervals if `resamples` is above 0.

    `standard` adds sacrebleu's default BLEU and ROUGE-L.
    """
    check_items(outputs, sources=sources, references=references)
    return score_with_gaps(sources, outputs, references, tokenize, resamples, seed, standard)


def score_with_gaps(
    sources: Sequence[str],
    outputs: Gapped,
    references: Rows,
    tokenize: str = "none",
    resamples: int = 0,
    seed: int = 0,
    standard: bool = False,
) -> dict[str, Any]:
    """`score` of the outputs that are not None. The caller has checked the shapes."""
    _check_bootstrap(resamples, seed, fewest=0)
    items, decoders = len(outputs), len(outputs[0])
    if any(None in row for row in outputs):
        given = np.array([[output is not None for output in row] for row in outputs])
        filled = [[output or "" for output in row] for row in outputs]
        statistics, text = _gather(sources, filled, references, tokenize, standard)
        statistics = without_gaps(statistics, given)
    else:
        given = np.ones((items, decoders), bool)
        statistics, text = _gather(sources, cast(Rows, outputs), references, tokenize, standard)
    counts, each, per_item = word_counts(text), given.sum(0), float(given.sum()) / items
    result = {
        "items": items,
        "decoders": decoders,
        "signature": f"bleu:add-1|sari:xu2016|refs:all|jd:add-1|norm:nfc|tok:{tokenize}"
        f"|sacrebleu:{sacrebleu.__version__}",
        **_aggregate(statistics, np.ones(items)),
        "length": (text.lengths.sum(0) / each).tolist(),
        "cut_or_padded": (statistics["cut_or_padded"].sum(0) / each).tolist(),
        "source_length": float(statistics["source_length"].mean()),
        "distinct_1": distinct_share(text, 1),
        "distinct_2": distinct_share(text, 2),
        "jd": divergence(counts),
        "jd_floor": noise_floor(text, given, seed) if decoders > 1 else None,
        "copies": float(statistics["copies"].mean()) / per_item,
        "duplicates": float(statistics["duplicates"].mean()) / per_item,
        "empty": float((text.lengths[given] == 0).mean()),
        "top_words": top_words(counts, text.vocabulary),
    }
    if standard:
        result["sacrebleu_signature"] = standard_bleu.signature(references)
    added = added_metrics(sources, outputs, references, tokenize)
    if taken := sorted(added.keys() & result.keys()):
        raise DpageError(f"metrics/listed.py: there is already a metric with the key {taken[0]}")
    result |= added
    if resamples:
        samples = [_means(statistics, drawn) for drawn in draws(items, resamples, seed)]
        result["intervals"] = {
            name: interval(found)
            if (found := [one[name] for one in samples if name in one])
            else None
            for name in ("bleu", "sari", "ibleu", "pairwise_bleu", "coverage", *STANDARD * standard)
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
    standard: bool = False,
) -> dict[str, Any]:
    """System a minus system b, with 95% intervals from resampling the same items for both.

    `pairwise_bleu` is None if either has only one decoder. `standard` adds `self_bleu`,
    `sacrebleu` and `rouge_l`.
    """
    _check_bootstrap(resamples, seed, fewest=1)
    for outputs in (outputs_a, outputs_b):
        check_items(outputs, sources=sources, references=references)
    a, b = (
        _gather(sources, rows, references, tokenize, standard)[0] for rows in (outputs_a, outputs_b)
    )

    def difference(weights: Floats) -> dict[str, float]:
        of_a, of_b = _means(a, weights), _means(b, weights)
        return {name: of_a[name] - of_b[name] for name in of_a if name in of_b}

    measured = difference(np.ones(len(sources)))
    samples = [difference(drawn) for drawn in draws(len(sources), resamples, seed)]
    return {
        name: {"value": measured[name], "interval": interval([each[name] for each in samples])}
        if name in measured
        else None
        for name in ("bleu", "ibleu", "pairwise_bleu", *("self_bleu", *STANDARD) * standard)
    }


def _check_bootstrap(resamples: int, seed: int, fewest: int) -> None:
    if resamples < fewest:
        raise DpageError(f"resamples must be at least {fewest}, not {resamples}")
    if seed < 0:
        raise DpageError(f"seed must be at least 0, not {seed}")


def _gather(
    sources: Sequence[str], outputs: Rows, references: Rows, tokenize: str, standard: bool
) -> tuple[Statistics, Written]:
    vocabulary = Vocabulary(tokenize)
    parts = defaultdict(list)
    words = []
    for chunk in chunks(sources, outputs, references, vocabulary):
        words.append(output_words(chunk))
        for name, values in _statistics(chunk).items():
            parts[name].append(values)
    statistics = {name: np.concatenate(parts.pop(name)) for name in list(parts)}
    if standard:
        statistics["sacrebleu"] = standard_bleu.statistics(
            outputs, references, tokenize, statistics["bleu"], vocabulary.words()
        )
        statistics["rouge_l"] = item_rouge_l(outputs, references)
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
    if "given" in statistics:  # a resample may miss a rare decoder, or every item with a pair
        each, paired = np.maximum(total("given"), 1), total("given").sum() > len(weights)
    else:
        each, paired = np.array(len(weights)), len(bleu) > 1
    standard = {}
    if "sacrebleu" in statistics:
        standard["sacrebleu"] = [standard_bleu.corpus_score(one) for one in total("sacrebleu")]
        standard["rouge_l"] = (total("rouge_l") / each).tolist()
    return {
        "bleu": bleu,
        "sari": (total("sari") / each).tolist(),
        "ibleu": [
            IBLEU_ALPHA * fidelity - (1 - IBLEU_ALPHA) * copying
            for fidelity, copying in zip(bleu, self_bleu, strict=True)
        ],
        "self_bleu": self_bleu,
        "pairwise_bleu": corpus_bleu(total("pairwise_bleu")) if paired else None,
        "coverage": float(total("covered") / total("references")),
        **standard,
    }


def _means(statistics: Statistics, weights: Floats) -> dict[str, float]:
    """Over the decoders. Where there are gaps, each counts by how many outputs it gave."""
    each = weighted_sum(weights, statistics["given"]) if "given" in statistics else None
    return {
        name: float(np.average(value, weights=each)) if isinstance(value, list) else value
        for name, value in _aggregate(statistics, weights).items()
        if value is not None
    }
