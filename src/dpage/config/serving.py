"""How much `dpage serve` takes on."""

from typing import Self

from pydantic import Field, PositiveInt, model_validator

from dpage.config.base import Config


class Limits(Config):
    body: PositiveInt = Field(1 << 20, description="Bytes in a request.")
    texts: PositiveInt = Field(256, description="Texts in a request.")
    characters: PositiveInt = Field(10_000, description="Characters in a text.")
    queue: PositiveInt = Field(1024, description="Texts in all the requests not yet answered.")

    @model_validator(mode="after")
    def _a_full_request_fits(self) -> Self:
        if self.queue < self.texts:
            raise ValueError(f"a queue of {self.queue} could never take {self.texts} texts")
        return self
