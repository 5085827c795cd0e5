"""How a file of pairs is read, and how its pairs are split."""

import re
from pathlib import Path
from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field, PositiveInt, field_validator, model_validator

from dpage.config.base import Config

Seed = Annotated[int, Field(ge=0, lt=2**63)]

CONDITION = re.compile(r"^\s*([^<>=!\s][^<>=!]*)(>=|<=|=)([^<>=]*)$")  # of `PairFile.keep`


class RealCorpus(Config):
    """Pairs that are read, cleared of duplicates and then split."""

    synthetic: ClassVar[bool] = False

    seed: Seed = 1
    split: Literal["pairs", "sources"] = "sources"
    test: PositiveInt | None = None  # pairs or sources, as `split` says; None is about 5%
    valid: PositiveInt | None = None
    train: PositiveInt | None = None  # at most this many training pairs
    common_words: PositiveInt | None = None

    def local_files(self) -> list[Path]:
        """The user's own files, whose content a fingerprint must include."""
        return []


class PairFile(RealCorpus):
    kind: Literal["file"] = "file"
    path: str
    target_path: str | None = None
    source_column: str = Field("source", min_length=1)
    target_column: str = Field("target", min_length=1)
    encoding: str = "utf-8"
    keep: list[str] = Field([])  # only rows that meet all of these, such as "is_duplicate=1"
    check_columns: bool = True  # refuse a column that looks like labels or ids

    @field_validator("keep", mode="before")
    @classmethod
    def _conditions(cls, keep: object) -> object:
        conditions = list(keep) if isinstance(keep, list | tuple) else [keep] if keep else []
        for condition in conditions:
            match = CONDITION.match(condition) if isinstance(condition, str) else None
            if not match or (match[2] != "=" and not re.fullmatch(r"\s*-?\d*\.?\d+", match[3])):
                raise ValueError("must be COLUMN=VALUE, COLUMN>=NUMBER or COLUMN<=NUMBER")
        return conditions

    @model_validator(mode="after")
    def _two_columns(self) -> Self:
        if self.source_column.strip().casefold() == self.target_column.strip().casefold():
            raise ValueError("source_column and target_column must differ")
        return self

    def local_files(self) -> list[Path]:
        return [Path(name) for name in (self.path, self.target_path) if name is not None]
