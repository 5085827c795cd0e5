"""The section `english` of params.yaml: how the ready model and its judge are made."""

from typing import Annotated, Any

from pydantic import AfterValidator, NonNegativeInt, PositiveInt

from dpage.config.base import Config, checked
from dpage.config.settings import FineTuning
from dpage.errors import DpageError


def _fine_tuning(values: dict[str, Any]) -> dict[str, Any]:
    try:
        checked(FineTuning, values, "")
    except DpageError as error:
        raise ValueError(str(error)) from None
    return values


FineTuningKeys = Annotated[dict[str, Any], AfterValidator(_fine_tuning)]


class English(Config):
    folder: str  # of the sentences and their labels
    valid: PositiveInt  # sources held out of each training
    model: FineTuningKeys
    judge: FineTuningKeys
    spoilt: NonNegativeInt  # made-up mistakes for the judge, each beside the rewrite that it spoils
