"""The settings of the method: how many patterns there are, and which one a pair trains."""

from typing import Annotated, Literal

from pydantic import Field, NonNegativeFloat, PositiveInt

from dpage.config.base import Config

MAX_PATTERNS = 64

Patterns = Annotated[int, Field(ge=1, le=MAX_PATTERNS)]


class PatternSettings(Config):
    model: Literal["seq2seq", "noise", "vae", "dpage"] = "dpage"
    patterns: Patterns = 4
    assignment: Literal["min", "matched", "remembered", "balanced", "measured"] = "min"
    assignment_dropout: bool = True
    assignment_noise: NonNegativeFloat = 0.0
    edit_weight: NonNegativeFloat = 0.0
    length_weight: NonNegativeFloat = 0.0
    mechanical: float | None = Field(None, ge=0, le=1)
    min_share: float = Field(0.0, ge=0, le=1)
    shortlist: PositiveInt | None = None

    @property
    def learnt_patterns(self) -> int:
        """A baseline has one decoder to train, however many outputs it gives."""
        return self.patterns if self.model == "dpage" else 1
