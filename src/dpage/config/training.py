"""The settings of the training loop, whatever the backbone."""

from typing import Annotated, Literal

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt

from dpage.config.base import Config

MAX_TOKENS = 1000
HARMLESS = {"checkpoint_seconds"}  # the keys that change nothing that is learnt

Seed = Annotated[int, Field(ge=0, lt=2**32)]


class LoopSettings(Config):
    max_length: int = Field(50, ge=1, le=MAX_TOKENS)
    optimiser: Literal["sgd", "adam"] = "sgd"
    learning_rate: PositiveFloat = 1.0
    schedule: Literal["halve", "linear"] = "halve"
    halve_from: PositiveInt = 8
    clip: PositiveFloat = 5.0
    batch: PositiveInt = 64
    batch_by: Literal["pairs", "tokens"] = "pairs"
    epochs: PositiveInt = 10
    epoch_batches: PositiveInt | None = None
    # Left out of a stored model unless it is set, since formats 1 and 2 began without it.
    minutes: PositiveFloat | None = Field(None, exclude_if=lambda minutes: minutes is None)
    patience: PositiveInt | None = None
    bf16: bool = False
    seed: Seed = 1
    checkpoint_seconds: NonNegativeFloat = 60.0
