"""Clusters of pairs by their edits: a first guess at the patterns, made before training starts.

A network's first assignments are accidents of its random weights, and they reinforce themselves.
A mixture of multinomials over edits is so cheap that it can be searched for a good optimum
instead. It sees no labels, only which tokens a pair adds, which it drops, and how it reorders.

How much a pair adds or drops, and where, is its *shape*. Clusters of real paraphrases must not see
it, or they form by length. Where many pairs replace nothing, it is most of what there is to see.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse

from dpage.data.arrays import PAD, Floats, Ints, Pairs

SAMPLE = 20_000
JUMP = 2  # longer moves count as this long, or clusters would form by the length of the source
MOVES = 2 * JUMP + 1
AMOUNTS = 3  # of tokens added or dropped: none, one, more
RUNS = 4  # of tokens that both sides start or end with: none, one, more, all of the shorter side
SHAPES = AMOUNTS**2, RUNS, RUNS
SHAPE_WEIGHT = 3.0  # at 1, the tokens outvote the shape, and clusters form by topic
# Under the plain likelihood, two patterns that differ in one token fit one cluster exactly as well
# as they fit two. Counting the edits for more than the clusters' sizes favours two.
SHARPNESS = 1.5
SMOOTHING = 20.0  # how many edits' worth of the corpus's own distribution each cluster starts with


def edit_counts(pairs: Pairs, rows: Ints, words: int, shapes: bool = False) -> sparse.csr_array:
    """[rows, edits]: tokens added, tokens dropped, jumps between kept ones, and the opening."""
    source, target = pairs.sources.padded(pairs.source_of[rows]), pairs.targets.padded(rows)
    same = target[:, :, None] == source[:, None, :]
    in_source, in_target = same.sum(2), same.sum(1)
    source_twins = source[:, :, None] == source[:, None, :]
    target_twins = target[:, :, None] == target[:, None, :]
    # The third "0" of a target is added if its source has fewer than three.
    added = (np.tril(target_twins).sum(2) > in_source) & (target != PAD)
    dropped = (np.tril(source_twins).sum(2) > in_target) & (source != PAD)
    # Only a token that each side holds once has a place.
    placed = (in_source == 1) & (target_twins.sum(2) == 1) & (target != PAD)
    place = same.argmax(2)
    jumps = JUMP + np.diff(place).clip(-JUMP, JUMP)
    # Where the target opens, counted from the nearer end of the source: from its last token, -1.
    length = (source != PAD).sum(1, keepdims=True)
    opening = JUMP + ((place[:, :1] + length // 2) % length - length // 2).clip(-JUMP, JUMP)
    edits = np.hstack([target, words + source, 2 * words + jumps, 2 * words + MOVES + opening])
    made = np.hstack([added, dropped, placed[:, 1:] & placed[:, :-1], placed[:, :1]])
    entries = np.ones(made.sum()), (made.nonzero()[0], edits[made])
    counts = sparse.csr_array(entries, shape=(len(rows), 2 * (words + MOVES)))
    if not shapes:
        return counts
    gained, lost = (tokens.sum(1).clip(max=AMOUNTS - 1) for tokens in (added, dropped))
    # The jumps describe a pair that only moves tokens, whose ends would agree by accident.
    values = AMOUNTS * gained + lost, *(run * (gained + lost > 0) for run in _ends(source, target))
    columns = [np.eye(size)[value] for size, value in zip(SHAPES, values, strict=True)]
    return sparse.hstack([counts, SHAPE_WEIGHT * np.hstack(columns)], format="csr")


def _ends(source: Ints, target: Ints) -> list[Ints]:
    """Which of the RUNS each pair has at its start, and which at its end."""
    lengths = [(side != PAD).sum(1, keepdims=True) for side in (source, target)]
    shorter = np.minimum(*lengths)
    steps = np.arange(shorter.max())
    backwards = [
        np.take_along_axis(side, (length - 1 - steps).clip(0), 1)
        for side, length in zip((source, target), lengths, strict=True)
    ]
    runs = [
        ((ours[:, steps] == theirs[:, steps]) & (steps < shorter)).cumprod(1).sum(1)
        for ours, theirs in ((source, target), backwards)
    ]
    return [np.where(run == shorter[:, 0], RUNS - 1, run.clip(max=RUNS - 2)) for run in runs]


def share_replacing_nothing(pairs: Pairs, words: int) -> float:
    """The share of pairs that replace nothing: they do not both add and drop tokens."""
    counts = _sample(pairs, words, shapes=False)
    added, dropped = counts[:, :words].sum(1), counts[:, words : 2 * words].sum(1)
    rows = np.arange(counts.shape[0])
    copies = np.mean(
        [
            np.array_equal(pairs.sources.padded(pairs.source_of[row]), pairs.targets.padded(row))
            for row in rows[:, None]
        ]
    )
    changed = np.mean(added * dropped == 0) - copies
    # It takes the shape to tell a copy from a cut, but copies alone say nothing of the patterns.
    return float(changed + min(copies, changed))


def _sample(pairs: Pairs, words: int, shapes: bool) -> sparse.csr_array:
    rows = np.arange(min(len(pairs), SAMPLE))
    parts = np.array_split(rows, len(rows) // 256 + 1)
    return sparse.vstack([edit_counts(pairs, part, words, shapes) for part in parts]).tocsr()


class Fit(NamedTuple):
    table: Floats  # [edits, K] log-probabilities
    scores: Floats  # [pairs, K] log-likelihoods
    members: Floats  # [pairs, K] responsibilities
    bound: float


def cluster_edits(
    pairs: Pairs, words: int, clusters: int, seed: int, shapes: bool = False
) -> Floats:
    """Each cluster's cost for each edit, [edits, K], in nats."""
    random = np.random.default_rng(seed)
    mixture = _Mixture(pairs, words, shapes)
    best = mixture.refine(random.dirichlet(np.ones(clusters), mixture.counts.shape[0]), 20)
    # EM stalls with two clusters on one pattern and two patterns in one cluster. So dissolve the
    # cluster that would be missed least, split another, and keep the move if it pays.
    for trial in range(2 * min(clusters, 16) if clusters > 1 else 0):
        ranked = np.sort(best.scores, axis=1)
        missed = np.bincount(best.scores.argmax(1), ranked[:, -1] - ranked[:, -2], clusters)
        spare, split = int(missed.argmin()), trial % clusters
        if spare == split:
            continue
        members = _softmax(np.where(np.arange(clusters) == spare, -np.inf, best.scores))
        members[:, spare] = members[:, split] * random.integers(2, size=len(members))
        members[:, split] -= members[:, spare]
        best = max(best, mixture.refine(members, 10), key=lambda fit: fit.bound)
    return -best.table


class _Mixture:
    def __init__(self, pairs: Pairs, words: int, shapes: bool) -> None:
        self.counts = _sample(pairs, words, shapes)
        rows = np.arange(self.counts.shape[0])
        sizes = 0, words, words, MOVES, MOVES, *(SHAPES if shapes else ())
        self.kinds = [slice(*ends) for ends in pairwise(np.cumsum(sizes))]
        self.overall = self._normalised(self.counts.sum(0)[:, None] + 0.1)
        self.group_of = pairs.group_of[rows]
        self.groups = sparse.csr_array((np.ones(len(rows)), (self.group_of, rows)))

    def refine(self, members: Floats, steps: int) -> Fit:
        room = np.ceil(np.bincount(self.group_of) / members.shape[1])[:, None]
        for _ in range(steps):
            table = np.log(self._normalised(self.counts.T @ members + SMOOTHING * self.overall))
            scores = SHARPNESS * (self.counts @ table) + np.log(members.mean(0) + 1e-6)
            members = _softmax(scores) + 1e-30
            for _ in range(3):  # spreads a source's targets, or clusters would form by topic
                members *= np.minimum(1, room / (self.groups @ members + 1e-30))[self.group_of]
                members /= members.sum(1, keepdims=True)
        return Fit(table, scores, members, float((members * (scores - np.log(members))).sum()))

    def _normalised(self, counts: Floats) -> Floats:
        """Each kind of edit apart, so that no cluster forms around adding rather than dropping."""
        return np.vstack([counts[kind] / counts[kind].sum(0) for kind in self.kinds])


def _softmax(scores: Floats) -> Floats:
    weights = np.exp(scores - scores.max(1, keepdims=True))
    shares: Floats = weights / weights.sum(1, keepdims=True)
    return shares
