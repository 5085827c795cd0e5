"""Which pattern each pair trains: the paper's minimum, and rules that resist collapse."""

import numpy as np
import torch
from torch import Tensor

from dpage.config.settings import RunSettings
from dpage.data.arrays import Floats, Ints, Pairs
from dpage.text.edits import KINDS, distances
from dpage.training.edit_clusters import cluster_edits, edit_counts, share_replacing_nothing
from dpage.training.matching import balanced, matched, run_starts
from dpage.training.remembered import RememberedMatching

LENGTH_CHANGE = 4  # greater changes of length count as this great
MAX_HANDICAP = 1.25  # nats, so that a pattern which really is a change of length keeps its pairs
MEMORY = 0.98  # of the running counts, from one batch to the next
REFINEMENTS = 5  # of the centres of `measured`
BONUS_STEP = 0.1  # nats that a pattern gains from a batch that gives it nothing


def measured(pairs: Pairs, centres: Floats) -> Ints:
    """Each pair's nearest centre by its measured edits, with a source's targets spread."""
    assert pairs.measures is not None
    return matched(distances(pairs.measures, centres), run_starts(pairs.group_of, len(centres)))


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
        changes = pairs.targets.lengths - pairs.sources.lengths[pairs.source_of] + LENGTH_CHANGE
        self._length_changes = changes.clip(0, 2 * LENGTH_CHANGE).astype(np.int8)
        self.remembered: RememberedMatching | None = None
        least = settings.mechanical if settings.model == "dpage" else None
        self.by_shape = least is not None and share_replacing_nothing(pairs, words) >= least
        if settings.model == "dpage" and settings.edit_weight:
            edits = cluster_edits(pairs, words, patterns, settings.seed, self.by_shape)
            self.state["edits"] = torch.from_numpy(edits).contiguous()
            self._edit_costs = np.full((len(pairs), patterns), np.nan)  # filled as pairs are met
        if settings.model == "dpage" and settings.assignment == "remembered":
            self.state["costs"] = torch.zeros(len(pairs), patterns)
            self.remembered = RememberedMatching(self.state["costs"].numpy(), pairs.group_of)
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
        elif self.remembered:
            winners = self.remembered(rows, costs, lambda new: self._corrections(new, progress))
        else:
            winners = balanced(costs) if settings.assignment == "balanced" else costs.argmin(1)
        self._count(rows, winners)
        return torch.from_numpy(winners).to(losses.device)

    def _corrections(self, rows: Ints, progress: float) -> Floats:
        settings = self.settings
        weight = 0 if self.by_shape else settings.length_weight
        handicaps = weight * _length_advantage(self.state["changes"].numpy())
        costs: Floats = handicaps.clip(-MAX_HANDICAP, MAX_HANDICAP)[self._length_changes[rows]]
        costs -= self.state["bonus"].numpy()
        if settings.edit_weight:
            if len(new := rows[np.isnan(self._edit_costs[rows, 0])]):
                counts = edit_counts(self.pairs, new, self.words, self.by_shape)
                self._edit_costs[new] = counts @ self.state["edits"].numpy()
            costs += settings.edit_weight * (1 - progress) * self._edit_costs.take(rows, axis=0)
        return costs

    def _count(self, rows: Ints, winners: Ints) -> None:
        changes, bonus = self.state["changes"].numpy(), self.state["bonus"].numpy()
        changes *= MEMORY
        np.add.at(changes, (self._length_changes[rows], winners), 1.0)
        if self.settings.min_share:
            shares = np.bincount(winners, minlength=len(bonus)) / len(winners) * len(bonus)
            bonus[:] = np.maximum(0, bonus + BONUS_STEP * (1 - shares / self.settings.min_share))


def _length_advantage(changes: Floats) -> Floats:
    """[changes, K]: the nats that a pattern gains merely by being used to a change of length."""
    counts = changes + 1e-9
    overall = counts.sum(1, keepdims=True) / counts.sum()
    advantage: Floats = np.log(counts / counts.sum(0) / overall)
    return advantage
