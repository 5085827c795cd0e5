"""Which pattern each pair trains: the paper's minimum, and rules that resist collapse."""

import math

import numpy as np
import torch
from scipy.optimize import linear_sum_assignment
from torch import Tensor

from dpage.config.settings import RunSettings
from dpage.data.arrays import Ints, Pairs
from dpage.text.edits import KINDS, distances
from dpage.training.edit_clusters import Floats, cluster_edits, edit_counts, share_replacing_nothing

BALANCE_BLOCK = 512  # matching is cubic in the number of pairs
ROUNDS = 4  # `remembered` matches a source's targets in runs of so many times K, for that reason
LENGTH_CHANGE = 4  # greater changes of length count as this great
MAX_HANDICAP = 1.25  # nats, so that a pattern which really is a change of length keeps its pairs
MEMORY = 0.98  # of the running counts, from one batch to the next
REFINEMENTS = 5  # of the centres of `measured`
BONUS_STEP = 0.1  # nats that a pattern gains from a batch that gives it nothing


def spread(costs: Floats) -> Ints:
    """The cheapest assignment of n pairs that gives no pattern more than ceil(n / K) of them."""
    pairs, patterns = costs.shape
    room = math.ceil(pairs / patterns)
    seats: Ints = linear_sum_assignment(costs.repeat(room, axis=1))[1] // room
    return seats


def matched(costs: Floats, group_of: Ints) -> Ints:
    """Spread the targets of each source."""
    winners: Ints = costs.argmin(1)
    patterns = costs.shape[1]
    seats, taken = np.unique(group_of * patterns + winners, return_counts=True)
    crowded, order = np.unique(seats[taken > 1] // patterns), group_of.argsort(kind="stable")
    for start, end in group_of.searchsorted(crowded[:, None] + [0, 1], sorter=order):
        winners[order[start:end]] = spread(costs[order[start:end]])
    return winners


def balanced(costs: Floats) -> Ints:
    """Spread the whole batch."""
    winners = np.empty(len(costs), np.int64)
    blocks = math.ceil(len(costs) / BALANCE_BLOCK)
    for block in range(blocks):
        winners[block::blocks] = spread(costs[block::blocks])
    return winners


def measured(pairs: Pairs, centres: Floats) -> Ints:
    """Each pair's nearest centre by its measured edits, with a source's targets spread."""
    assert pairs.measures is not None
    rows, longest = np.arange(len(pairs)), ROUNDS * len(centres)
    starts = rows - (rows - pairs.group_of.searchsorted(pairs.group_of)) % longest
    return matched(distances(pairs.measures, centres), starts)


def measured_centres(pairs: Pairs, patterns: int, seed: int) -> Floats:
    """By k-means, which starts from the known kinds of rewriting, and past those from any pair."""
    assert pairs.measures is not None
    centres = np.random.default_rng(seed).choice(pairs.measures, patterns)
    centres[: len(KINDS)] = list(KINDS.values())[:patterns]
    for _ in range(REFINEMENTS):
        winners = measured(pairs, centres)
        for pattern in np.unique(winners):
            centres[pattern] = pairs.measures[winners == pattern].mean(0)
    return centres


class Assigner:
    """The configured rule, over losses that D-PAGE+ corrects (docs/method.md)."""

    def __init__(self, settings: RunSettings, pairs: Pairs, words: int) -> None:
        self.settings, self.pairs, self.words = settings, pairs, words
        patterns = settings.patterns
        self.state = {
            "changes": torch.full((2 * LENGTH_CHANGE + 1, patterns), 1e-3, dtype=torch.float64),
            "bonus": torch.zeros(patterns, dtype=torch.float64),
        }
        least = settings.mechanical if settings.model == "dpage" else None
        self.by_shape = least is not None and share_replacing_nothing(pairs, words) >= least
        if settings.model == "dpage" and settings.edit_weight:
            edits = cluster_edits(pairs, words, patterns, settings.seed, self.by_shape)
            self.state["edits"] = torch.from_numpy(edits).contiguous()
        if settings.model == "dpage" and settings.assignment == "remembered":
            self.state["costs"] = torch.zeros(len(pairs), patterns)
        self.centres = None
        if settings.model == "dpage" and settings.assignment == "measured":
            self.centres = measured_centres(pairs, patterns, settings.seed)

    def in_advance(self, pairs: Pairs) -> Ints | None:
        """Each pair's pattern, under a rule that needs no losses."""
        return None if self.centres is None else measured(pairs, self.centres)

    def __call__(self, rows: Ints, progress: float, losses: Tensor) -> Tensor:
        settings = self.settings
        corrected = settings.edit_weight or settings.length_weight or settings.min_share
        if settings.assignment == "min" and not (corrected or settings.assignment_noise):
            return losses.argmin(1)  # never leaves the device

        # A loss that is not finite is the training loop's to report.
        costs = np.nan_to_num(losses.cpu().numpy().astype(np.float64), posinf=0, neginf=0)
        costs += self._corrections(rows, progress)
        if settings.assignment_noise:  # with Gumbel noise, the minimum is a draw from the softmax
            random = np.random.default_rng([settings.seed, rows[0], int(progress * 2**31)])
            costs -= random.gumbel(scale=settings.assignment_noise, size=costs.shape)

        if settings.assignment == "matched":
            winners = matched(costs, self.pairs.group_of[rows])
        elif settings.assignment == "remembered":
            winners = self._remembered(rows, progress, costs)
        else:
            winners = balanced(costs) if settings.assignment == "balanced" else costs.argmin(1)
        self._count(rows, winners)
        return torch.from_numpy(winners).to(losses.device)

    def _remembered(self, rows: Ints, progress: float, costs: Floats) -> Ints:
        """Match each pair with its source's other targets, at the costs that those last had."""
        group_of, longest = self.pairs.group_of, ROUNDS * self.settings.patterns
        first, end = (group_of.searchsorted(group_of[rows], side) for side in ("left", "right"))
        starts = rows - (rows - first) % longest
        runs = np.minimum(starts[:, None] + np.arange(longest), end[:, None] - 1)
        others, where = np.unique(runs, return_index=True)

        latest = self.state["costs"].numpy()
        latest[rows] = costs
        if len(unseen := others[~latest[others].any(1)]):
            latest[unseen] = self._corrections(unseen, progress)
        winners = matched(latest[others].astype(np.float64), starts[where // longest])
        return winners.take(others.searchsorted(rows))

    def _corrections(self, rows: Ints, progress: float) -> Floats:
        settings = self.settings
        weight = 0 if self.by_shape else settings.length_weight
        handicaps = weight * _length_advantage(self.state["changes"].numpy())
        costs: Floats = handicaps.clip(-MAX_HANDICAP, MAX_HANDICAP)[self._length_change(rows)]
        costs -= self.state["bonus"].numpy()
        if settings.edit_weight:
            counts = edit_counts(self.pairs, rows, self.words, self.by_shape)
            costs += settings.edit_weight * (1 - progress) * (counts @ self.state["edits"].numpy())
        return costs

    def _count(self, rows: Ints, winners: Ints) -> None:
        changes, bonus = self.state["changes"].numpy(), self.state["bonus"].numpy()
        changes *= MEMORY
        np.add.at(changes, (self._length_change(rows), winners), 1)
        if self.settings.min_share:
            shares = np.bincount(winners, minlength=len(bonus)) / len(winners) * len(bonus)
            bonus[:] = np.maximum(0, bonus + BONUS_STEP * (1 - shares / self.settings.min_share))

    def _length_change(self, rows: Ints) -> Ints:
        pairs = self.pairs
        change: Ints = pairs.targets.lengths[rows] - pairs.sources.lengths[pairs.source_of[rows]]
        return (change + LENGTH_CHANGE).clip(0, 2 * LENGTH_CHANGE)


def _length_advantage(changes: Floats) -> Floats:
    """[changes, K]: the nats that a pattern gains merely by being used to a change of length."""
    counts = changes + 1e-9
    overall = counts.sum(1, keepdims=True) / counts.sum()
    advantage: Floats = np.log(counts / counts.sum(0) / overall)
    return advantage
