"""How a file of pairs is read, and how its pairs are split."""

import re
from pathlib import Path
from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field, PositiveInt, field_validator, model_validator

from dpage.config.base import Config

Seed = Annotated[int, Field(ge=0, lt=2**63)]

CONDITION = re.compile(r"^\s*([^<>=!\s][^<>=!]*)(>=|<=|=)([^<>=]*)$")  # of `PairFile.keep`
Paths = str | Annotated[list[str], Field(min_length=1)] | None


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
    target_path: Paths = None  # files parallel to `path`, each with one target for every source
    # Given splits. Each is a file of pairs, or a list: a file of sources, then files of targets.
    valid_path: Paths = None
    test_path: Paths = None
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

    @property
    def target_paths(self) -> list[str]:
        return _listed(self.target_path)

    def held_out_paths(self) -> dict[str, list[str]]:
        """The files of `valid` and of `test`, for those of the two that are given."""
        given = {"valid": self.valid_path, "test": self.test_path}
        return {name: _listed(paths) for name, paths in given.items() if paths is not None}

    def local_files(self) -> list[Path]:
        held_out = [name for paths in self.held_out_paths().values() for name in paths]
        return [Path(name) for name in (self.path, *self.target_paths, *held_out)]


def _listed(paths: Paths) -> list[str]:
    return [paths] if isinstance(paths, str) else paths or []
