"""Which decoder learnt which pattern of a synthetic set (Tables 8, 11 and 12)."""

from collections.abc import Sequence

import numpy as np

from dpage.metrics.bleu import bleu
from dpage.metrics.checks import Rows, check_even, check_items

RECOVERED_BLEU = 0.99


def confusion(outputs: Rows, references: Rows) -> list[list[float]]:
    """BLEU of each decoder (row) on each pattern (column); `references[i][p]` follows pattern p."""
    check_items(outputs, references=references)
    check_even("references", references)
    columns = [
        bleu(outputs, [[target] for target in targets]) for targets in zip(*references, strict=True)
    ]
    return [list(row) for row in zip(*columns, strict=True)]


def recovered(matrix: Sequence[Sequence[float]]) -> int:
    """How many patterns have a decoder of their own that scores at least 0.99 on them."""
    from scipy.optimize import linear_sum_assignment  # slow to import, and `score` never needs it

    learnt = np.atleast_2d(matrix) >= RECOVERED_BLEU
    return int(learnt[linear_sum_assignment(learnt, maximize=True)].sum())
