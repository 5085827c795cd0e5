"""A rough estimate of how long the study's jobs take on this machine.

It counts the multiplications in each model's weight matrices, and divides by the speed at which the
device has just multiplied matrices of that width. Work in Python is a constant for each job, step
and output.
"""

import json
import math
import time
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import torch
from joblib import cpu_count

from dpage.config.settings import Training
from dpage.experiments.gpus import gpus_for
from dpage.experiments.jobs import Job
from dpage.experiments.paper import stages
from dpage.experiments.plan import Plan
from dpage.models.device import default_device, describe, precision, tf32

SHARE_OF_PEAK = 0.35  # that a whole step reaches, with all else that it does
# Seconds of Python, on a core of about 2 GHz.
A_JOB, A_JOB_WITH_TORCH, A_STEP, A_PAIR, AN_OUTPUT = 1.0, 3.0, 0.005, 1.5e-5, 6e-5
# For a corpus that is not prepared yet: tokens in a text, and distinct words.
TYPICAL = {"meteor": (3, 42_000), "ppdb": (4, 50_000), "bible": (20, 20_000), "toy": (6, 70)}
SENTENCES = (8, 50_000)


class Corpus(NamedTuple):
    pairs: float  # to train on
    sources: float  # to test on
    tokens: float  # in a text, with its end marker
    words: float


def estimate(plan: Plan, jobs: list[Job]) -> str:
    """A sentence on the time of these jobs, with as many cores as the machine has, up to 8."""
    device = default_device(None if gpus_for(plan.params.device) else "cpu")
    known = [
        job for job in jobs if job.stage in stages.STAGES and job.stage is not stages.BERTSCORE
    ]
    if not known:
        return "unknown, since only the study's own jobs are estimated"
    work = [_seconds(plan, job, device) for job in known]
    at_once = max(1, min(cpu_count(), 8) // plan.params.threads)
    arithmetic, python = (sum(part[side] for part in work) for side in (0, 1))
    if device.type == "cuda":
        seconds = arithmetic + python / min(at_once, plan.params.jobs_per_gpu + 1)
    else:
        seconds = max([(arithmetic / plan.params.threads + python) / at_once, *map(sum, work)])
    where = describe(device).partition(",")[0] + f" with {at_once} jobs at once" * (at_once > 1)
    unit, size = ("hours", 3600) if seconds > 5400 else ("minutes", 60)
    rough = max(1, round(float(f"{seconds / size:.1e}")))
    left_out = ", and more for the jobs on pretrained models" * (len(known) < len(jobs))
    return f"about {rough:,} {unit if rough > 1 else unit[:-1]} on {where}{left_out}"


def _seconds(plan: Plan, job: Job, device: torch.device) -> tuple[float, float]:
    """Of arithmetic on the device, and of Python."""
    if job.stage in (stages.SPLIT, stages.SYNTHESISE):
        return 0, A_JOB + A_PAIR * _corpus(plan, job).pairs
    if "pairs" not in job.arguments:
        return (10, A_JOB_WITH_TORCH) if job.stage is stages.TIME else (0, 2 * A_JOB)
    corpus, own = _corpus(plan, job.arguments["pairs"]), job.settings
    if job.stage in (stages.ENCODE, stages.READ_OUTSIDE):
        return 0, A_JOB + A_PAIR * corpus.pairs
    if job.stage in (stages.SCORE, stages.PAIRED_TEST):
        return 0, A_JOB + AN_OUTPUT * corpus.sources * len(own["picks"])
    model = Training(**(job if job.stage.trains else job.arguments["model"]).settings)
    words = min(corpus.words, model.vocabulary)
    recurrent, output = 8 * model.layers * model.hidden**2, model.hidden * words
    if job.stage is stages.TRAIN:
        batch = model.batch if model.batch_by == "tokens" else model.batch * corpus.tokens
        an_epoch = corpus.pairs * corpus.tokens / batch
        steps = model.epochs * min(an_epoch, model.epoch_batches or math.inf)
        # A gradient costs three passes. Before it, each pattern takes one to find the winner.
        trials = model.patterns * (model.model == "dpage")
        shortlisted = model.hidden * min(words, model.shortlist or words)
        products = (
            steps * batch * (3 * (2 * recurrent + output) + trials * (recurrent + shortlisted))
        )
        python = A_STEP * steps
    else:
        beam = own.get("beam", 1) * (2 * own.get("best", 1) if own.get("distinct") else 1)
        rows = corpus.sources * own.get("decoders", 1) * max(beam, own.get("best", 1))
        if job.stage is stages.CURVE:
            rows = min(corpus.sources, own["sources"]) * len(own["values"]) * own["k"] * 10
        products, python = rows * (corpus.tokens + 1) * (recurrent + output), A_PAIR * rows
    speed = _products_a_second(device, model.hidden, model.bf16 and job.stage is stages.TRAIN)
    return products / (SHARE_OF_PEAK * speed), A_JOB_WITH_TORCH + python


def _corpus(plan: Plan, split: Job) -> Corpus:
    own: dict[str, Any] = split.settings
    if split.stage is stages.SYNTHESISE:
        tokens = (own.get("min_length", 6) + own.get("max_length", 8)) / 2 + 1
        pairs = own["train"] * (1 if own["shares"] else 5)
        return Corpus(pairs, own["test"], tokens, 6 * own.get("words", 3))
    tokens, words = TYPICAL.get(own["kind"], SENTENCES)
    if plan.is_finished(split):
        stats = json.loads((plan.folder(split) / "stats.json").read_bytes())
        pairs, sources = stats["pairs"]["train"], stats["sources"]["test"]
    else:  # a user's file has about 80 bytes for each pair
        read = sum(Path(path).stat().st_size for path in split.checksums) / 80
        pairs = own["train"] or 3 * own.get("sources", 0) or read or 500_000
        sources = (own["test"] or 1000) / (2 if own["split"] == "pairs" else 1)
    return Corpus(pairs, sources, tokens + 1, own["common_words"] or words)


@cache
@tf32()
def _products_a_second(device: torch.device, width: int, bf16: bool) -> float:
    """On one core, or on the whole GPU."""
    threads, side = torch.get_num_threads(), 8192 if device.type == "cuda" else 512
    rows, weights = torch.randn(2, side, width, device=device)
    torch.set_num_threads(1)
    times = []
    with precision(device, bf16):
        for _ in range(6):
            start = time.perf_counter()
            (rows @ weights.T)[0, 0].item()  # which waits for a GPU
            times.append(time.perf_counter() - start)
    torch.set_num_threads(threads)
    return side * side * width / min(times)
