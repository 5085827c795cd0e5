"""What all settings share: they are frozen, and an unknown key or a wrong value is refused."""

from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from dpage.errors import DpageError


class Config(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _name_unknown_keys(cls, values: Any) -> Any:
        for key in values if isinstance(values, Mapping) else ():
            if key not in cls.model_fields:
                close = get_close_matches(str(key), cls.model_fields, n=1)
                hint = (
                    f"did you mean {close[0]}?" if close else f"try {', '.join(cls.model_fields)}"
                )
                raise ValueError(f"unknown key {key}; {hint}")
        return values


C = TypeVar("C", bound=BaseModel)


def checked(kind: type[C], values: object, where: str) -> C:
    """Build `kind` from `values`, or say in one line which key of `where` is wrong."""
    try:
        return kind.model_validate(values)
    except ValidationError as error:
        first = error.errors()[0]
        key = ".".join(str(part) for part in first["loc"])
        cause = first["msg"].removeprefix("Value error, ")
        if not isinstance(first["input"], Mapping):
            cause += f", not {first['input']!r}"
        raise DpageError(": ".join(filter(None, [where, key, cause]))) from None
