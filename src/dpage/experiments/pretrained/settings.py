"""The section `pretrained` of params.yaml: what patterns add to a pretrained model."""

from typing import Any

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt, field_validator

from dpage.config.base import Config
from dpage.config.rewriting import MAX_BEAM
from dpage.experiments.experiment import FineTuningKeys, SharedParams

OUTPUTS = 4  # for each source, which is the number of patterns that `dpage train` gives


class Pretrained(Config):
    train: str  # files of pairs
    test: str
    pairs: PositiveInt  # of `train`, that every model gets
    held_out: PositiveInt  # sources of `train`, on which a training validates
    model: FineTuningKeys
    sources: PositiveInt  # of `test`, on which the systems are compared
    beam: int = Field(ge=1, le=MAX_BEAM // OUTPUTS)  # candidates for each output
    temperature: PositiveFloat  # of sampling
    diversity: NonNegativeFloat  # of diverse beam search
    whole_test_pairs: PositiveInt | None = None  # for a longer training of ours; None takes `pairs`
    whole_test_beam: int = Field(ge=1, le=MAX_BEAM)

    @field_validator("model")
    @classmethod
    def _same_for_all(cls, settings: dict[str, Any]) -> dict[str, Any]:
        for key in settings.keys() & {"model", "patterns", "assignment"}:
            raise ValueError(f"{key} is set for each system")
        if "minutes" in settings:
            raise ValueError("minutes would give the systems unequal steps; lower pairs instead")
        return settings


class Params(SharedParams):
    pretrained: Pretrained | None = None
