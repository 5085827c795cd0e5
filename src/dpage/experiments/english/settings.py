"""The section `english` of params.yaml: how the ready model and its judge are made."""

from typing import Annotated, Any

from pydantic import AfterValidator, NonNegativeInt, PositiveInt

from dpage.config.base import Config, checked
from dpage.config.settings import INHERITED, FineTuning
from dpage.errors import DpageError
from dpage.experiments.open_file import OpenFile


def _fine_tuning(values: dict[str, Any]) -> dict[str, Any]:
    try:
        checked(FineTuning, values, "")
    except DpageError as error:
        raise ValueError(str(error)) from None
    return values


def _corrections(values: dict[str, Any]) -> dict[str, Any]:
    if fixed := sorted(values.keys() & {"base", "adapts", "assignment", *INHERITED}):
        raise ValueError(f"the second round cannot change the model's {', '.join(fixed)}")
    _fine_tuning({"base": "any"} | values)
    return values


FineTuningKeys = Annotated[dict[str, Any], AfterValidator(_fine_tuning)]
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
