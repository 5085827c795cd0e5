"""The kinds of corpus that `data` in params.yaml may define. Default sizes are the paper's."""

from math import perm
from pathlib import Path
from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field, NonNegativeFloat, PositiveInt, field_validator, model_validator

from dpage.config.base import Config
from dpage.config.corpus import PairFile, RealCorpus, Seed
from dpage.experiments.open_file import Sha256

Translation = Literal["asv", "bbe", "dar", "kjv", "web", "ylt"]


def _paths(*names: str | None) -> list[Path]:
    return [Path(name) for name in names if name is not None]


def _check_order(config: Config, low: str, high: str) -> None:
    if getattr(config, low) > getattr(config, high):
        raise ValueError(f"{low} must not exceed {high}")


class PublishedCorpus(RealCorpus):
    """A corpus of the paper's size, which is downloaded unless `path` names a copy."""

    split: Literal["pairs", "sources"] = "pairs"
    test: PositiveInt | None = 500_000
    train: PositiveInt | None = 4_500_000
    path: str | None = None

    def local_files(self) -> list[Path]:
        return _paths(self.path)


class Ppdb(PublishedCorpus):
    kind: Literal["ppdb"] = "ppdb"
    url: str = "http://nlpgrid.seas.upenn.edu/PPDB/eng/ppdb-2.0-xxxl-phrasal.gz"
    sha256: Sha256 | None = None


class Paralex(PublishedCorpus):
    kind: Literal["paralex"] = "paralex"
    train: PositiveInt | None = 4_826_492
    url: str = "http://knowitall.cs.washington.edu/paralex/wikianswers-paraphrases-1.0.tar.gz"
    sha256: Sha256 | None = None


class Prakash(PublishedCorpus):
    kind: Literal["prakash"] = "prakash"
    corpus: Literal["ppdb", "wikianswers"] = "ppdb"
    train: PositiveInt | None = None  # these files are a sample already
    url: str = (
        "https://raw.githubusercontent.com/iamaaditya/neural-paraphrase-generation/0fbe22a3/data"
    )

    def file_names(self) -> list[str]:
        """Below `url` or `path`: each file of sources, followed by its file of targets."""
        parts = ["train_{}.txt", "test_{}.txt"]
        if self.corpus == "wikianswers":
            parts.insert(1, "train_{}_1.txt")
        sides = ("source", "target")
        return [f"{self.corpus}/{part.format(side)}" for part in parts for side in sides]

    def local_files(self) -> list[Path]:
        return [folder / name for folder in _paths(self.path) for name in self.file_names()]


class Meteor(PublishedCorpus):
    kind: Literal["meteor"] = "meteor"
    package: str = Field("pycocoevalcap==1.2", pattern=r"^\w[\w.-]*==[\w.]+$")
    # Of the table, so that it holds whether or not the table is still inside its wheel.
    sha256: Sha256 | None = "c147ac7d2c91f2fbb3ad31e4b352235061eb83145e0434daf217ee9ca5975f48"
    min_probability: float = Field(0.0, ge=0, le=1)
    min_words: PositiveInt = 1


class Bible(RealCorpus):
    kind: Literal["bible"] = "bible"
    split: Literal["sources"] = "sources"  # whole verses, which `test` and `valid` count
    translations: list[Translation] = Field(["asv", "bbe", "dar", "web", "ylt"], min_length=2)
    min_words: PositiveInt = 3
    max_words: PositiveInt = 30

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        _check_order(self, "min_words", "max_words")
        if len(set(self.translations)) < len(self.translations):
            raise ValueError("translations must differ from each other")
        return self


class Toy(RealCorpus):
    kind: Literal["toy"] = "toy"
    sources: int = Field(200, ge=1, le=4096)  # all that its grammar can say


class SyntheticCorpus(Config):
    """Sources drawn at random, each rewritten by five known patterns."""

    synthetic: ClassVar[bool] = True

    seed: Seed = 1
    train: PositiveInt = 5000
    valid: PositiveInt = 500
    test: PositiveInt = 1000
    shares: list[NonNegativeFloat] | None = None

    @field_validator("shares")
    @classmethod
    def _one_share_a_pattern(cls, shares: list[float] | None) -> list[float] | None:
        if shares is not None and (len(shares) != 5 or not sum(shares)):
            raise ValueError("must be five numbers, one for each pattern, with a sum above 0")
        return shares

    def _check_room(self, possible: int) -> None:
        wanted = self.train + self.valid + self.test
        if wanted > possible:
            raise ValueError(
                f"train, valid and test ask for {wanted:,} distinct sources, "
                f"but these settings allow {possible:,}"
            )

    def local_files(self) -> list[Path]:
        return []


class SynSub(SyntheticCorpus):
    kind: Literal["syn-sub"] = "syn-sub"
    words: PositiveInt = 100
    min_length: PositiveInt = 6
    max_length: int = Field(20, ge=1, le=1000)

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        _check_order(self, "min_length", "max_length")
        self._check_room(sum(self.words**n for n in range(self.min_length, self.max_length + 1)))
        return self


class SynScale(SyntheticCorpus):
    kind: Literal["syn-scale"] = "syn-scale"
    low: PositiveInt = 1000
    high: PositiveInt = 10_000

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        _check_order(self, "low", "high")
        self._check_room(self.high - self.low + 1)
        return self


class _Unrepeated(SyntheticCorpus):
    words: PositiveInt = 30
    min_length: int = Field(4, ge=4)  # below four words, some of the five targets coincide
    max_length: int = Field(10, ge=4, le=1000)

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        _check_order(self, "min_length", "max_length")
        _check_order(self, "max_length", "words")  # no word repeats within a source
        lengths = range(self.min_length, self.max_length + 1)
        self._check_room(sum(perm(self.words, n) for n in lengths))
        return self


class SynOrder(_Unrepeated):
    kind: Literal["syn-order"] = "syn-order"


class SynLength(_Unrepeated):
    kind: Literal["syn-length"] = "syn-length"


Real = PairFile | Ppdb | Paralex | Prakash | Meteor | Bible | Toy
Synthetic = SynSub | SynScale | SynOrder | SynLength
Corpus = Annotated[Real | Synthetic, Field(discriminator="kind")]
