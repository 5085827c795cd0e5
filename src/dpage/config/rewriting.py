"""The settings of a search, and of the choice among its candidates."""

from typing import Annotated, Literal, Self

import regex
from pydantic import (
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    field_validator,
    model_validator,
)

from dpage.config.base import Config

MAX_BEAM = 256

Beam = Annotated[int, Field(ge=1, le=MAX_BEAM)]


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
    contrast: float = Field(0.0, ge=0, le=100)  # the weight of log p(pattern | source, output)

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        if self.distinct and self.search != "beam":
            raise ValueError(
                "distinct chooses from beams, so it needs search: beam; "
                "for another search, add --no-distinct (the key distinct: false)"
            )
        return self

    def in_effect(self) -> dict[str, object]:
        """The settings that can change this search's outputs, and no others."""
        own = {"beam": {"beam"}, "sample": {"temperature"}, "diverse": {"diversity"}}[self.search]
        if self.contrast and self.search == "beam":
            own.add("contrast")
        if self.distinct:
            own |= {"max_beam", "pooled", "cut_penalty", "length_penalty"}
        return self.model_dump(include={"search", "distinct", "seed"} | own)


class Rewriting(Decoding):
    """What a user may ask of `dpage paraphrase`, beyond a study's search."""

    min_meaning: float = Field(0.65, ge=0, le=1)
    protect: tuple[str, ...] = ()  # terms that every rewrite keeps exactly
    protect_regex: tuple[str, ...] = ()  # and expressions whose matches it keeps
    # Whether to go sentence by sentence. None is yes for a pretrained model, or for several lines.
    documents: bool | None = None

    @field_validator("protect", "protect_regex", mode="before")
    @classmethod
    def _one_or_several(cls, given: object) -> object:
        return (given,) if isinstance(given, str) else given

    @field_validator("protect")
    @classmethod
    def _are_terms(cls, terms: tuple[str, ...]) -> tuple[str, ...]:
        if not all(map(str.strip, terms)):
            raise ValueError("a term must hold more than white space")
        return terms

    @field_validator("protect_regex")
    @classmethod
    def _compile(cls, expressions: tuple[str, ...]) -> tuple[str, ...]:
        for expression in expressions:
            try:
                regex.compile(expression)
            except regex.error as error:
                raise ValueError(f"{error}; it must be a regular expression") from None
        return expressions


# How `dpage paraphrase` decodes unless told otherwise.
FOR_USERS: dict[str, object] = {
    "distinct": True,
    "pooled": True,
    "cut_penalty": 1.0,
    "length_penalty": 0.3,
}
