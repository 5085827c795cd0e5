"""Sharing pairs among K patterns at the least cost, with no pattern taking too many."""

import math

import numpy as np
from scipy.optimize import linear_sum_assignment

from dpage.data.arrays import Floats, Ints

BALANCE_BLOCK = 512  # matching is cubic in the number of pairs
ROUNDS = 4  # for that reason too, a source's targets are matched in runs of so many times K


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


def run_starts(group_of: Ints, patterns: int) -> Ints:
    """For each pair, the first row of its run."""
    rows = np.arange(len(group_of))
    firsts = np.maximum.accumulate(np.where(np.diff(group_of, prepend=-1) != 0, rows, 0))
    starts: Ints = rows - (rows - firsts) % (ROUNDS * patterns)
    return starts
