"""How well patterns, learnt without labels, recover a true label such as the translator."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from dpage.errors import DpageError
from dpage.metrics.tokens import Ints

SHUFFLES = 20

Labels = Sequence[int] | Sequence[str]


def label_recovery(
    valid_assigned: Sequence[int],
    valid_labels: Labels,
    test_assigned: Sequence[int],
    test_labels: Labels,
    seed: int = 0,
) -> dict[str, Any]:
    """Accuracy on test of the one-to-one map from patterns to labels that is best on valid.

    `chance` is the same with the assignments shuffled. `nmi` and `counts` are of the test pairs;
    `counts` has a row for each pattern from 0 and a column for each of `labels`, which is sorted.
    """
    valid = _checked("validation", valid_assigned, valid_labels)
    test = _checked("test", test_assigned, test_labels)
    names, ids = np.unique(np.concatenate([valid_labels, test_labels]), return_inverse=True)
    valid_ids, test_ids = np.split(ids, [len(valid)])
    shape = 1 + int(max(valid.max(), test.max())), len(names)

    def accuracy(valid: Ints, test: Ints) -> float:
        return _accuracy(_counts(valid, valid_ids, shape), _counts(test, test_ids, shape))

    rng = np.random.default_rng(seed)
    chance = [accuracy(rng.permutation(valid), rng.permutation(test)) for _ in range(SHUFFLES)]
    counts = _counts(test, test_ids, shape)
    return {
        "accuracy": accuracy(valid, test),
        "chance": float(np.mean(chance)),
        "nmi": _nmi(counts),
        "counts": counts.tolist(),
        "labels": names.tolist(),
    }


def _checked(split: str, assigned: Sequence[int], labels: Labels) -> Ints:
    if len(assigned) != len(labels) or len(assigned) == 0:
        raise DpageError(
            f"the {split} pairs have {len(assigned)} assignments and {len(labels)} labels;"
            " they need as many of each, and at least one"
        )
    if min(assigned) < 0:
        raise DpageError(f"the {split} assignments must be pattern numbers from 0")
    return np.asarray(assigned, np.int64)


def _counts(patterns: Ints, labels: Ints, shape: tuple[int, int]) -> Ints:
    return np.bincount(patterns * shape[1] + labels, minlength=shape[0] * shape[1]).reshape(shape)


def _accuracy(valid: Ints, test: Ints) -> float:
    from scipy.optimize import linear_sum_assignment  # slow to import, and `score` never needs it

    return float(test[linear_sum_assignment(valid, maximize=True)].sum() / test.sum())


def _nmi(counts: Ints) -> float:
    """Mutual information over the mean of the two entropies; 0 when both are 0."""
    both = _entropy(counts.sum(0)) + _entropy(counts.sum(1))
    return float(np.clip(2 * (both - _entropy(counts)) / both, 0, 1)) if both else 0.0


def _entropy(counts: Ints) -> float:
    shares = counts[counts > 0] / counts.sum()
    return float(-(shares * np.log(shares)).sum())
