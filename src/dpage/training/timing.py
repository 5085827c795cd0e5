"""From `minutes` to a number of steps, which a resumed run can then keep to exactly."""

import logging
import math
import time

import torch

from dpage.data.arrays import Pairs
from dpage.data.batches import plan_epoch
from dpage.training import processes
from dpage.training.learner import Learner

log = logging.getLogger(__name__)

TIMED = 0.02  # the share of the time that goes to measuring
FEWEST, MOST = 3, 50  # steps timed, after one to warm up
VALIDATION = 0.5  # what a pair costs to validate, against training on it


def steps_within(minutes: float, learner: Learner, valid: Pairs) -> int:
    """Times a few updates and undoes them. The answer is never more than `epochs` allows."""
    settings, batches = learner.settings, plan_epoch(learner.pairs, learner.settings, 0)
    before = {name: tensor.clone() for name, tensor in learner.state().items()}

    def seconds_for(count: int) -> float:
        start = time.perf_counter()
        for step in range(count):
            learner.update(batches[step % len(batches)], step, 0.0).tolist()  # waits for a GPU
        mine = torch.tensor(time.perf_counter() - start, device=learner.device)
        return float(processes.total(mine)) / processes.size()  # all must agree

    first = seconds_for(1)
    count = min(MOST, max(FEWEST, int(TIMED * 60 * minutes / first)))
    step = seconds_for(count) / count
    for name, tensor in learner.state().items():
        tensor.copy_(before[name])
    learner.next_step = -1
    if learner.assigner.remembered:
        learner.assigner.remembered.forget()

    validation = VALIDATION * step * len(valid) * len(batches) / sum(map(len, batches))
    left = 60 * minutes - first - count * step - validation
    most = settings.epochs * len(batches)
    steps = min(most, max(1, math.floor(left / (step + validation / len(batches)))))
    log.info("a step takes %.2f s, so there will be %d", step, steps)
    if steps == most:
        log.warning(
            "dpage: warning: minutes has no effect: epochs=%d ends it sooner", settings.epochs
        )
    return steps
