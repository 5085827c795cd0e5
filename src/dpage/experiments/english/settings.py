"""The section `english` of params.yaml: how the ready model and its judge are made."""

from typing import Annotated, Any

from pydantic import AfterValidator, NonNegativeInt, PositiveInt

from dpage.config.base import Config
from dpage.config.settings import INHERITED, FineTuning
from dpage.experiments.experiment import FineTuningKeys, SharedParams, require
from dpage.experiments.open_file import OpenFile


def _corrections(values: dict[str, Any]) -> dict[str, Any]:
    if fixed := sorted(values.keys() & {"base", "adapts", "assignment", *INHERITED}):
        raise ValueError(f"the second round cannot change the model's {', '.join(fixed)}")
    require(FineTuning, {"base": "any"} | values)
    return values


CorrectionKeys = Annotated[dict[str, Any], AfterValidator(_corrections)]


class English(Config):
    folder: str  # of the sentences and their labels
    valid: PositiveInt  # sources held out of each training
    model: FineTuningKeys
    judge: FineTuningKeys
    spoilt: NonNegativeInt  # written rewrites for the judge, most of them beside a spoilt copy
    tatoeba: list[OpenFile]  # English sentences with translations
    mined: NonNegativeInt  # paraphrases for the judge from those, treated likewise
    corrections: CorrectionKeys | None = None  # what the second round changes of `model`, if any
    test: str | None = None  # texts to score on, in place of the folder's test.tsv


class Params(SharedParams):
    english: English | None = None
