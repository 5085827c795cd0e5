"""Settings that suit a corpus and a device, for a user who has given none."""

import math
from collections.abc import Iterable
from itertools import islice
from typing import Any, NamedTuple

from dpage.config.settings import PLUS

SAMPLE = 10_000  # pairs whose lengths are measured
BYTES_A_TOKEN = 4  # roughly, in any script


class Size(NamedTuple):
    up_to: float  # target tokens in the corpus
    hidden: int
    layers: int
    vocabulary: int
    dropout: float
    batch: int
    learning_rate: float
    budget: float  # target tokens to train on, over all epochs


SMALL = [
    Size(1e5, 96, 1, 500, 0.3, 256, 0.005, 1e6),
    Size(1e6, 128, 1, 1500, 0.2, 512, 0.005, 3e6),
]
SIZES = {
    "cpu": [
        *SMALL,
        Size(1e7, 128, 1, 2500, 0.1, 1024, 0.005, 3e6),
        Size(math.inf, 192, 1, 4000, 0.1, 2048, 0.003, 3e7),
    ],
    "cuda": [
        *SMALL,
        Size(1e7, 256, 2, 8000, 0.2, 4096, 0.002, 1e8),
        Size(math.inf, 512, 2, 16000, 0.1, 16384, 0.001, 5e8),
    ],
}
MAX_EPOCHS, MIN_EPOCHS = 40, 8
MIN_BATCHES = 8  # in an epoch, however few the pairs


# For a pretrained base, whatever the corpus. A GPU takes larger batches, and the whole softmax.
FINE_TUNING: dict[str, Any] = {
    "assignment": "measured",
    "assignment_dropout": False,
    "max_length": 200,
    "optimiser": "adam",
    "schedule": "linear",
    "learning_rate": 7e-4,
    "clip": 20.0,
    "batch_by": "tokens",
    "epochs": 3,
    "bf16": True,
    "checkpoint_seconds": 60,
}
ADAPTING: dict[str, Any] = {
    "learning_rate": 2e-4,
    "epochs": 2,
}  # gentle, so that little is forgotten
FINE_TUNING_BY_DEVICE: dict[str, dict[str, Any]] = {
    "cpu": {"batch": 300, "shortlist": 6000},
    "cuda": {"batch": 1500},
}


def lstm_defaults(pairs: Iterable[tuple[str, str]], count: int, device: str) -> dict[str, Any]:
    """`pairs` is a corpus of `count` pairs in random order; `device` is cpu or cuda."""
    lengths = [
        max(len(target.split()), len(target.encode()) / BYTES_A_TOKEN) + 1
        for _, target in islice(pairs, SAMPLE)
    ]
    tokens = count * sum(lengths) / len(lengths)
    size = next(size for size in SIZES[device] if tokens <= size.up_to)
    passes = size.budget / tokens
    # A corpus too large for many passes gets short epochs, so that validation still comes often.
    epoch_batches = None
    if passes < MIN_EPOCHS:
        epoch_batches = math.ceil(size.budget / size.batch / MIN_EPOCHS)
    return PLUS | {
        "tokens": "subwords",
        "vocabulary": size.vocabulary,
        "max_length": 200,
        "copying": True,
        "bidirectional": True,
        "tied": True,
        "init": None,
        "hidden": size.hidden,
        "embedding": size.hidden,
        "layers": size.layers,
        "pattern_size": size.hidden // 4,
        "dropout": size.dropout,
        "shortlist": 512,
        "optimiser": "adam",
        "schedule": "linear",
        "learning_rate": size.learning_rate,
        "batch_by": "tokens",
        "batch": min(size.batch, max(64, round(tokens / MIN_BATCHES))),
        "epochs": min(MAX_EPOCHS, max(MIN_EPOCHS, round(passes))),
        "epoch_batches": epoch_batches,
        "patience": 4,
        "bf16": True,
        "checkpoint_seconds": 30,
    }
