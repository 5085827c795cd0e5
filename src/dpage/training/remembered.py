"""The rule `remembered`: a pair is matched with its source's other targets, at their last costs.

A *run* is the targets that are matched together. Of its n pairs, each of the K patterns may take
ceil(n / K), so it has that many *slots* for each pattern; slot s belongs to pattern s % K.

A batch mostly changes the costs of just one pair of a run. The best matching then differs from the
last by one chain of moves: that pair takes a slot, whose holder takes another, and so on until one
takes the slot that the first has left. The cheapest chain is a shortest path among K nodes, which
is found for all the batch's runs at once. Any other run is matched from scratch.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from dpage.data.arrays import Floats, Ints
from dpage.training.matching import ROUNDS, matched, run_starts

UNKNOWN = -1
MOST_MENDED = 2  # pairs of a run, one after the other; with more, it is quicker from scratch


class RememberedMatching:
    def __init__(self, costs: NDArray[np.float32], group_of: Ints) -> None:
        """`costs` [pairs, K] is kept up to date here. A pair that has not been met has zeros."""
        self.costs, self.patterns = costs, costs.shape[1]
        self.starts = run_starts(group_of, self.patterns)
        self.sizes = np.bincount(self.starts, minlength=len(costs)).astype(np.int16)  # at starts
        self.slots = np.full(len(costs), UNKNOWN, np.int16)

    def forget(self) -> None:
        """To be called if `costs` has been changed from outside."""
        self.slots[:] = UNKNOWN

    def __call__(self, rows: Ints, costs: Floats, guess: Callable[[Ints], Floats]) -> Ints:
        """The pattern of each of `rows`. `guess` gives costs for pairs that have not been met."""
        order = self.starts[rows].argsort(kind="stable")
        starts, first, counts = np.unique(
            self.starts[rows[order]], return_index=True, return_counts=True
        )
        mended = (counts <= MOST_MENDED) & (self.slots[starts] != UNKNOWN)
        for turn in range(MOST_MENDED):
            if len(now := order[first[mended & (counts > turn)] + turn]):
                self.costs[rows[now]] = costs[now]
                self._move_one(rows[now])
        self.costs[rows] = costs
        unmet = self._match_anew(starts[~mended], guess)
        winners: Ints = self.slots[rows].astype(np.int64) % self.patterns
        self.slots[self.starts[unmet]] = UNKNOWN  # their costs will be guessed again
        return winners

    def _members(self, starts: Ints) -> tuple[Ints, Ints]:
        """The rows of these runs, and for each its run's place in `starts`."""
        sizes = self.sizes[starts].astype(np.int64)
        runs = np.arange(len(starts)).repeat(sizes)
        return np.arange(len(runs)) + (starts - sizes.cumsum() + sizes)[runs], runs

    def _match_anew(self, starts: Ints, guess: Callable[[Ints], Floats]) -> Ints:
        """Returns the rows whose costs are still all zero."""
        rows, runs = self._members(starts)
        if len(unmet := rows[~self.costs[rows].any(1)]):
            self.costs[unmet] = guess(unmet)
        winners = matched(self.costs[rows].astype(np.float64), runs)
        order = (seats := runs * self.patterns + winners).argsort(kind="stable")
        earlier = np.arange(len(rows)) - seats[order].searchsorted(seats[order])
        self.slots[rows[order]] = earlier * self.patterns + winners[order]
        still: Ints = unmet[~self.costs[unmet].any(1)]
        return still

    def _move_one(self, changed: Ints) -> None:
        """Match G runs again, in each of which only the pair `changed` has new costs."""
        k, starts, every = self.patterns, self.starts[changed], np.arange(len(changed))
        rows, runs = self._members(starts)
        left = self.slots[changed].astype(np.int64)
        holders = np.full((ROUNDS * k, len(starts)), UNKNOWN)  # [slots, G]
        holders.put(self.slots.take(rows).astype(np.int64) * len(starts) + runs, rows)

        # [to, ROUNDS, from, G]: what it costs to move a slot's holder to each pattern. To move
        # from an empty slot is free, and no move starts from a slot that the run lacks.
        closed = np.arange(ROUNDS * k)[:, None] >= -(-self.sizes[starts] // k) * k
        closed[left, every] = True
        costs = self.costs.take(holders, axis=0).reshape(ROUNDS, k, -1, k)
        held = (holders != UNKNOWN).reshape(ROUNDS, k, -1)
        barred = np.where(closed, np.inf, 0.0).reshape(ROUNDS, k, -1)
        moves = np.ascontiguousarray(costs.transpose(3, 0, 1, 2), np.float64)
        moves -= moves[range(k), :, range(k)].transpose(1, 0, 2)
        moves *= held
        moves += barred
        cheapest = moves.min(1)

        # Bellman-Ford: from each pattern, the cost of the chain that ends in the slot left free.
        distance = np.where(np.arange(k)[:, None] == left % k, 0.0, np.inf)  # [K, G]
        onward = np.zeros(distance.shape, np.int64)
        for _ in range(k - 1):
            for to in range(k):
                through = cheapest[to] + distance[to]
                shorter = through < distance - 1e-9
                np.copyto(distance, through, where=shorter)
                np.copyto(onward, to, where=shorter)

        mover, pattern = changed, (self.costs[changed].T + distance).argmin(0)
        while len(every):
            to, ends = onward[pattern, every], pattern == left[every] % k
            displaced = moves[to, :, pattern, every].argmin(1) * k + pattern
            slot = np.where(ends, left[every], displaced)
            self.slots[mover[mover != UNKNOWN]] = slot[mover != UNKNOWN]
            mover, pattern, every = holders[slot, every][~ends], to[~ends], every[~ends]
