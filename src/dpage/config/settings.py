"""The settings of one training run and of one search. docs/settings.md explains each key."""

from typing import Annotated, Literal, Self

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt
from pydantic import model_validator as validator

from dpage.config.base import Config

MAX_PATTERNS = 64
MAX_BEAM = 256
MAX_TOKENS = 1000
HARMLESS = {"checkpoint_seconds"}  # the keys of Training that change nothing that is learnt

Patterns = Annotated[int, Field(ge=1, le=MAX_PATTERNS)]
Beam = Annotated[int, Field(ge=1, le=MAX_BEAM)]
Layers = Annotated[int, Field(ge=1, le=16)]
Width = Annotated[int, Field(ge=2, le=8192)]
Seed = Annotated[int, Field(ge=0, lt=2**32)]


class Training(Config):
    """The defaults are D-PAGE as published. Stored models rely on them: never change one."""

    # Network
    model: Literal["seq2seq", "noise", "vae", "dpage"] = "dpage"
    patterns: Patterns = 4
    layers: Layers = 2
    embedding: Width = 500
    hidden: Width = 500
    pattern_size: Width = 64
    lexicon: NonNegativeFloat = 0.0
    bidirectional: bool = False
    input_feeding: bool = False
    tied: bool = False
    copying: bool = False
    dropout: float = Field(0.3, ge=0, lt=1)
    init: PositiveFloat | None = 0.1

    # Text
    tokens: Literal["words", "subwords"] = "words"
    vocabulary: int = Field(50_000, ge=1, le=1_000_000)
    max_length: int = Field(50, ge=1, le=MAX_TOKENS)

    # Assignment
    assignment: Literal["min", "matched", "remembered", "balanced"] = "min"
    assignment_dropout: bool = True
    assignment_noise: NonNegativeFloat = 0.0
    edit_weight: NonNegativeFloat = 0.0
    length_weight: NonNegativeFloat = 0.0
    mechanical: float | None = Field(None, ge=0, le=1)
    min_share: float = Field(0.0, ge=0, le=1)
    shortlist: PositiveInt | None = None

    # Optimisation
    optimiser: Literal["sgd", "adam"] = "sgd"
    learning_rate: PositiveFloat = 1.0
    schedule: Literal["halve", "linear"] = "halve"
    halve_from: PositiveInt = 8
    clip: PositiveFloat = 5.0
    batch: PositiveInt = 64
    batch_by: Literal["pairs", "tokens"] = "pairs"
    epochs: PositiveInt = 10
    epoch_batches: PositiveInt | None = None
    patience: PositiveInt | None = None
    bf16: bool = False
    seed: Seed = 1
    checkpoint_seconds: NonNegativeFloat = 60.0

    @validator(mode="after")
    def _fits_together(self) -> Self:
        if self.tied and self.embedding != self.hidden:
            raise ValueError("tied needs embedding and hidden to be equal")
        if self.bidirectional and self.hidden % 2:
            raise ValueError("bidirectional needs hidden to be even")
        return self


class Decoding(Config):
    search: Literal["beam", "sample", "diverse"] = "beam"
    beam: Beam = 5
    distinct: bool = False
    max_beam: Beam = 40
    pooled: bool = False
    cut_penalty: NonNegativeFloat = 0.0
    length_penalty: NonNegativeFloat = 0.0
    temperature: PositiveFloat = 1.0
    diversity: NonNegativeFloat = 0.8
    seed: NonNegativeInt = 1

    @validator(mode="after")
    def _fits_together(self) -> Self:
        if self.distinct and self.search != "beam":
            raise ValueError("distinct chooses from beams, so it needs search: beam")
        return self

    def in_effect(self) -> dict[str, object]:
        """Only the keys that this search reads."""
        own = {"beam": {"beam"}, "sample": {"temperature"}, "diverse": {"diversity"}}[self.search]
        if self.distinct:
            own |= {"max_beam", "pooled", "cut_penalty", "length_penalty"}
        return self.model_dump(include={"search", "distinct", "seed"} | own)


# What turns D-PAGE into D-PAGE+, and how `dpage paraphrase` decodes unless told otherwise.
PLUS: dict[str, object] = {
    "lexicon": 2.0,
    "assignment": "remembered",
    "assignment_dropout": False,
    "assignment_noise": 1.0,
    "edit_weight": 1.0,
    "length_weight": 3.0,
    "mechanical": 0.3,
    "min_share": 0.2,
}
FOR_USERS: dict[str, object] = {
    "distinct": True,
    "pooled": True,
    "cut_penalty": 1.0,
    "length_penalty": 0.3,
}
