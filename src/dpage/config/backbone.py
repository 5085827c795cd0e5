"""The settings that belong to a network and its tokens."""

from typing import Annotated, Literal, Self

from pydantic import Field, NonNegativeFloat, PositiveFloat, model_validator

from dpage.config.base import Config

Layers = Annotated[int, Field(ge=1, le=16)]
Width = Annotated[int, Field(ge=2, le=8192)]


class LstmSettings(Config):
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
    tokens: Literal["words", "subwords"] = "words"
    vocabulary: int = Field(50_000, ge=1, le=1_000_000)

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        if self.tied and self.embedding != self.hidden:
            raise ValueError("tied needs embedding and hidden to be equal")
        if self.bidirectional and self.hidden % 2:
            raise ValueError("bidirectional needs hidden to be even")
        return self


class PretrainedSettings(Config):
    base: str = Field(min_length=1)  # a name on the Hugging Face hub, or a folder
    revision: str | None = None
    adapts: str | None = None  # a model on this base whose weights training starts from
    rank: int = Field(16, ge=1, le=512)
    dropout: float = Field(0.0, ge=0, lt=1)
    boldness: float = Field(
        1.0, ge=1, le=10
    )  # the weight in the loss of a token that is not copied
