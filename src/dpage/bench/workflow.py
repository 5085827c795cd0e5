"""The Python that a GPU must wait for under the preset `large`, timed on samples and scaled up.

It needs no GPU, since none of what it times runs on one. Times are those of one processor.
"""

import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch

from dpage.bench import workflow_sample as sample
from dpage.config.settings import Decoding, Training
from dpage.data.arrays import Ints, Pairs
from dpage.data.batches import plan_epoch
from dpage.experiments.jobs import Job
from dpage.experiments.paper import stages
from dpage.experiments.paper.steps.decode import write_outputs
from dpage.experiments.params import PARAMS
from dpage.experiments.plan import load_plan
from dpage.experiments.scaffold import template
from dpage.models.lstm.backbone import Lstm
from dpage.models.lstm.vocabulary import SPECIALS, Words
from dpage.training.assignment import Assigner
from dpage.training.encoding import write_encoded

ON_THE_CARD = (stages.TRAIN, stages.TIME, stages.DECODE)
START = """
import time, dpage.cli, dpage.experiments.catalogue, dpage.experiments.run, torch
start = time.process_time()  # only now does a job take its place on the card
import dpage.experiments.paper.steps.train
print(start, time.process_time() - start)
"""
LATER_STEPS = 100  # timed of the second epoch


def compare(small: bool) -> dict[str, Any]:
    jobs = load_plan({"preset": "large"}, template() / PARAMS).jobs_of("all")
    starts = sum(job.stage in ON_THE_CARD for job in jobs)
    real = [job for job in jobs if job.label.startswith("meteor/")]  # the others are a thousandth
    trainings = [Training(**job.settings) for job in real if job.stage is stages.TRAIN]
    timings = sum(job.stage is stages.TIME for job in real)
    (plus,) = (one for one in trainings if one.assignment == "remembered")
    pairs = sample.made_up_pairs(20_000 if small else sample.TRAINING_PAIRS)
    scale, count = sample.TRAINING_PAIRS / len(pairs), 50 if small else 4000

    ordering = _seconds(lambda: plan_epoch(pairs, plus, 0)) * scale
    assignment, later_step = _assignment(pairs, plus)
    decodings = [job for job in real if job.stage is stages.DECODE]
    waiting, holding = map(float, subprocess.check_output([sys.executable, "-c", START]).split())
    held = {
        "ordering": ordering * (len(trainings) + timings),  # each one's first epoch
        "assignment": assignment * scale,
        "text_and_choice": _decoding(pairs, decodings, count) * sample.TEST_SOURCES / count,
        "starting": holding * starts,
    }
    moved = {
        "encoding": _encoding(pairs, plus, 50 * count) * sample.TRAINING_PAIRS,
        "ordering": ordering * sum(one.epochs - 1 for one in trainings),
        "starting": waiting * starts,
    }
    return {
        "host_minutes": sum(held.values()) / 60,
        "host_minutes_by_part": {part: seconds / 60 for part, seconds in held.items()},
        "assignment_ms_a_step": 1000 * later_step,
        # Encoding is one job, and the rest is spread over the cores.
        "moved_minutes_on_8_cores": (7 * moved["encoding"] + sum(moved.values())) / 8 / 60,
        "moved_minutes_by_part": {part: seconds / 60 for part, seconds in moved.items()},
    }


def _seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def _assignment(pairs: Pairs, settings: Training) -> tuple[float, float]:
    """Seconds for a whole training, and for a step after the first epoch, which is slower."""
    first, later = (plan_epoch(pairs, settings, epoch) for epoch in (0, 1))
    losses = 10 + torch.randn(2 * settings.batch, settings.patterns)
    start = time.process_time()
    assign = Assigner(settings, pairs, SPECIALS + sample.WORDS)

    def steps(batches: list[Ints]) -> None:
        for step, rows in enumerate(batches):
            assign(rows, 0.1, losses[step : step + len(rows)])

    steps(first)
    first_epoch = time.process_time() - start
    step = _seconds(lambda: steps(later[:LATER_STEPS])) / len(later[:LATER_STEPS])
    return first_epoch + step * len(later) * (settings.epochs - 1), step


def _decoding(pairs: Pairs, jobs: list[Job], count: int) -> float:
    """Seconds for all these jobs on `count` sources, less their searches."""
    words = Words([f"w{index}" for index in range(SPECIALS, SPECIALS + sample.WORDS)])
    network = Lstm(Training(embedding=2, hidden=2), words, torch.device("cpu")).network
    model, texts = (
        sample.InstantSearch(network, words),
        sample.as_text(pairs.sources, np.arange(count)),
    )
    kinds: Counter[tuple[Decoding, int, int, bool]] = Counter()
    for job in jobs:
        own = job.settings
        lists = own.pop("decoders"), own.pop("best"), own.pop("separately", False)
        kinds[Decoding(**own), *lists] += 1
    total = 0.0
    with tempfile.TemporaryDirectory() as out:
        for kind, times in kinds.items():
            write_outputs(Path(out), model, texts, *kind)  # in which the searches are made up
            start = time.process_time()
            write_outputs(Path(out), model, texts, *kind)
            total += times * (time.process_time() - start)
    return total


def _encoding(pairs: Pairs, settings: Training, count: int) -> float:
    """Seconds a pair."""
    rows = np.arange(count)
    sides = (
        sample.as_text(pairs.sources, pairs.source_of[rows]),
        sample.as_text(pairs.targets, rows),
    )
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        lines = (f"{source}\t{target}\n" for source, target in zip(*sides, strict=True))
        (folder / "train.tsv").write_text("".join(lines))
        (folder / "valid.tsv").touch()
        return _seconds(lambda: write_encoded(settings, folder, folder)) / count
