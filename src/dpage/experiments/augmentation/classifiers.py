"""Logistic regression on a table's texts, tuned in the same way whatever was added to the table."""

from collections.abc import Callable, Iterator
from copy import deepcopy
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from dpage.experiments.augmentation.conditions import Row
from dpage.metrics.meaning import embedder

Encode = Callable[[list[str]], Any]  # gives a matrix, with a row for each text
Features = Callable[[list[str]], tuple[Any, Encode]]  # learns from texts, and gives their matrix


class Fit(NamedTuple):
    model: LogisticRegression
    encode: Encode
    held_out: float  # its accuracy there


class Outcome(NamedTuple):
    option: str
    c: float
    held_out: float  # the mean accuracy by which those two were chosen
    added: list[int]  # rows, by draw
    accuracy: list[float]  # on the test file, by draw


def tf_idf(texts: list[str]) -> tuple[Any, Encode]:
    """Of pieces of words, which with few examples do much better than whole words."""
    vectoriser = TfidfVectorizer(
        analyzer="char_wb", ngram_range=(3, 4), sublinear_tf=True, dtype=np.float32
    )
    return vectoriser.fit_transform(texts), vectoriser.transform


def embeddings(encoder: str) -> Features:
    """A sentence encoder's vectors. Each distinct text is read once."""
    embed, known = embedder(encoder), dict[str, Any]()

    def encode(texts: list[str]) -> Any:
        known.update(embed(text for text in texts if text not in known))
        return np.stack([known[text] for text in texts])

    return lambda texts: (encode(texts), encode)


def tuned(
    features: Features,
    grid: list[float],
    tables: list[list[Row]],
    held_out: list[Row],
    test: list[Row],
    options: dict[str, list[list[Row]]],
) -> Outcome:
    """`options` holds what each adds to each table. Only the one chosen meets the test file."""
    fits: dict[tuple[str, float], list[Fit]] = {}
    for option, additions in options.items():
        for rows, added in zip(tables, additions, strict=True):
            for c, fit in zip(grid, _fits(features, grid, rows + added, held_out), strict=True):
                fits.setdefault((option, c), []).append(fit)
    means = {choice: fmean(fit.held_out for fit in own) for choice, own in fits.items()}
    option, c = best = max(means, key=means.__getitem__)
    texts, labels = _columns(test)
    accuracy = [float(fit.model.score(fit.encode(texts), labels)) for fit in fits[best]]
    return Outcome(option, c, means[best], list(map(len, options[option])), accuracy)


def _fits(
    features: Features, grid: list[float], rows: list[Row], held_out: list[Row]
) -> Iterator[Fit]:
    """One for each C, each starting from the last, which takes a fraction of the time."""
    (texts, labels), (tuning, answers) = _columns(rows), _columns(held_out)
    matrix, encode = features(texts)
    model, unseen = LogisticRegression(solver="newton-cg", warm_start=True), encode(tuning)
    for c in grid:
        model.set_params(C=c).fit(matrix, labels)
        yield Fit(deepcopy(model), encode, float(model.score(unseen, answers)))


def _columns(rows: list[Row]) -> tuple[list[str], list[str]]:
    return [row.text for row in rows], [row.label for row in rows]
