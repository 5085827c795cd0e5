"""The section `augmentation` of params.yaml: the trial of whether `dpage augment` helps."""

from typing import Annotated

from pydantic import AfterValidator, Field, NonNegativeInt, PositiveFloat, PositiveInt

from dpage.config.base import Config
from dpage.config.rewriting import Beam, Rewriting
from dpage.experiments.experiment import SharedParams
from dpage.experiments.open_file import OpenFile

Rising = AfterValidator(lambda values: sorted(set(values)))


class Augmentation(Config):
    name: str = "the data in params.yaml"  # as the results call the data
    train: OpenFile  # CSV, like `test`
    test: OpenFile
    column: str
    label: str
    examples: Annotated[list[PositiveInt], Field(min_length=1), Rising]  # of each label, in a draw
    draws: int = Field(ge=2)  # an interval needs two
    held_out: PositiveInt  # training texts of each label that are in no draw, for tuning
    seed: NonNegativeInt
    paraphraser: str = "english"  # or a model's folder
    beam: Beam = Rewriting().beam
    jobs: PositiveInt  # that share the rewriting
    encoder: str  # of sentences: a name on the Hugging Face hub, or a folder
    c: Annotated[list[PositiveFloat], Field(min_length=1), Rising]  # of logistic regression
    swap_rates: Annotated[list[Annotated[float, Field(gt=0, le=1)]], Field(min_length=1), Rising]


class Params(SharedParams):
    augmentation: Augmentation | None = None
