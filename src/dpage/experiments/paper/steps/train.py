"""Training a model, and timing its steps."""

import json
import time
from pathlib import Path
from typing import Any

from dpage.config.base import checked
from dpage.config.settings import Training
from dpage.data.arrays import map_pairs
from dpage.data.batches import plan_epoch
from dpage.experiments.paper.live_curves import LiveCurves
from dpage.files import write_json
from dpage.models.device import describe
from dpage.models.layout import CONFIG, HISTORY
from dpage.models.store import load_backbone
from dpage.training.checkpoint import CHECKPOINT
from dpage.training.fit import fit
from dpage.training.learner import Learner

TIMED_SECONDS = 5.0


def train(out: Path, pairs: Path, encoded: Path | None = None, **settings: Any) -> None:
    """It goes on from the checkpoint in its folder, if there is one."""
    if not (out / CONFIG).exists():
        fit(pairs, out, checked(Training, settings, "--settings"), encoded, LiveCurves(out))
    (out / CHECKPOINT).unlink(missing_ok=True)  # a kill may have left it beside the finished model


def time_model(out: Path, model: Path, encoded: Path) -> None:
    """Time some more steps of a model, which are then thrown away, and scale them to all."""
    steps = json.loads((model / HISTORY).read_bytes())["steps"]
    learner = Learner(load_backbone(model), map_pairs(encoded / "train"))
    batches = plan_epoch(learner.pairs, learner.settings, 0)

    def seconds_for(count: int) -> float:
        start = time.perf_counter()
        tallies = [learner.update(batches[step % len(batches)], step, 0.5) for step in range(count)]
        tallies[-1].tolist()  # waits for a GPU
        return time.perf_counter() - start

    a_step = seconds_for(1)  # which also warms up
    if a_step < 2 * TIMED_SECONDS:
        count = max(1, min(steps, int(TIMED_SECONDS / seconds_for(1))))
        a_step = seconds_for(count) / count
    seconds = a_step * steps
    write_json(out / "time.json", {"seconds": seconds, "timed_on": describe(learner.device)})
