"""The keys of params.yaml, once a preset has been laid over the rest of the file."""

from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    Field,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    model_validator,
)

from dpage.config.base import Config, checked
from dpage.config.settings import Decoding, Layers, Patterns, Seed, Training
from dpage.errors import DpageError
from dpage.experiments.augmentation.settings import Augmentation
from dpage.experiments.english.settings import English
from dpage.experiments.paper.corpora.settings import Corpus
from dpage.experiments.pretrained.settings import Pretrained

SET_BY_THE_STUDY = ("model", "patterns", "seed")

# Each recipe at full size, for the keys that no `sizes` sets. That of `paper` is Training's own.
FULL_SIZE: dict[str, dict[str, Any]] = {
    "paper": {},
    "fast": {
        "embedding": 512,
        "hidden": 512,
        "dropout": 0.1,
        "learning_rate": 0.002,
        "batch": 16384,
    },
}


def _training_keys(values: dict[str, Any]) -> dict[str, Any]:
    """Keys that depend on each other are checked when a model's layers of overrides are merged."""
    if fixed := [key for key in SET_BY_THE_STUDY if key in values]:
        raise ValueError(f"{fixed[0]} is set for each model; use the lists at the top of the file")
    apart = {key: value for key, value in values.items() if key not in ("tied", "bidirectional")}
    _require(Training, apart)
    _require(Training, {key: values[key] for key in values.keys() - apart.keys()})
    return values


def _require(kind: type[Config], values: dict[str, Any]) -> dict[str, Any]:
    try:
        checked(kind, values, "")
    except DpageError as error:
        raise ValueError(str(error)) from None
    return values


def _no_repeats(values: list[Any]) -> list[Any]:
    if len(set(values)) < len(values):
        raise ValueError("each value should be listed once")
    return values


Overrides = Annotated[dict[str, Any], AfterValidator(_training_keys)]
DecodingOverrides = Annotated[dict[str, Any], AfterValidator(lambda keys: _require(Decoding, keys))]
Name = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.+-]*$")]  # safe as a folder's name
Weight = Annotated[float, Field(ge=0, le=100)]
Once = AfterValidator(_no_repeats)
Seeds = Annotated[list[Seed], Field(min_length=1), Once]


class Recipes(Config):
    paper: Overrides
    fast: Overrides


class Sizes(Config):
    real: Overrides = Field(default_factory=dict)
    synthetic: Overrides = Field(default_factory=dict)


class Scoring(Config):
    resamples: NonNegativeInt
    tokenize: Literal["none", "13a", "intl", "char"]


class Ablation(Config):
    parent: str
    training: Overrides = Field(default_factory=dict)
    decoding: DecodingOverrides = Field(default_factory=dict)


class SweepCase(Config):
    target: NonNegativeInt | None = None
    patterns: Patterns = 5
    shares: list[float] | None = None
    paper_rule: bool = False
    tasks: Annotated[list[Name], Field(min_length=1), Once] | None = None  # None: the sweeps' own
    seed_offset: Seed = 0  # added to each of the sweeps' seeds, for fresh ones
    training: Overrides = Field(default_factory=dict)  # on top of the sweeps' own


class Sweeps(Config):
    seeds: Seeds
    tasks: Annotated[list[Name], Field(min_length=1), Once]
    training: Overrides
    cases: Annotated[dict[Name, SweepCase], Field(min_length=1)]


class Comparison(Config):
    seeds: Annotated[dict[Name, Seeds], Field(min_length=1)]  # by corpus
    meaning: str | None


class Curves(Config):
    """The values that `comparison` tries of each way to trade fidelity for diversity."""

    sources: PositiveInt = 2000  # the first of the test set
    temperature: list[PositiveFloat] = Field([0.3, 0.5, 0.7, 0.85, 1.0], min_length=1)
    diversity: list[Weight] = Field([0.2, 0.4, 0.8, 1.5, 2.5], min_length=1)
    overlap: list[Weight] = Field([0.0, 0.5, 1.0, 2.0, 3.0, 4.0], min_length=1)
    contrast: list[Weight] = Field([0.0, 1.0, 2.0, 6.0], min_length=1)


class Translators(Config):
    corpus: Name
    seeds: Seeds
    training: Overrides


class Params(Config):
    preset: Name
    corpora: Annotated[list[Name], Field(min_length=1), Once]
    synthetic: Annotated[list[Name], Once]
    depths: Annotated[list[Layers], Once]
    patterns: Annotated[list[Annotated[Patterns, Field(ge=2)]], Field(min_length=1), Once]
    more_patterns: list[Annotated[Patterns, Field(ge=2)]] = Field(default_factory=list)
    seeds: Seeds
    recipe: Literal["paper", "fast"]
    training: Overrides
    decoding: Decoding
    scoring: Scoring
    device: Literal["auto", "cpu", "cuda"]
    threads: PositiveInt
    pin: dict[Literal["data", "train", "decode", "recover"], str] = Field(default_factory=dict)
    recipes: Recipes
    sizes: Sizes
    plus: Overrides
    contrast: Weight = 3.5
    data: dict[Name, Corpus]
    ablations: dict[Name, Ablation]
    sweeps: Sweeps
    comparison: Comparison
    curves: Curves = Field(default_factory=Curves)
    translators: Translators
    english: English | None = None
    pretrained: Pretrained | None = None
    augmentation: Augmentation | None = None

    @property
    def featured(self) -> int:
        """The K of the tables that show just one: the nearest to the paper's 4."""
        return min(self.patterns, key=lambda k: abs(k - 4))

    @model_validator(mode="after")
    def _corpora_exist(self) -> Self:
        uses = {
            "corpora": (self.corpora, False),
            "synthetic": (self.synthetic, True),
            "sweeps.tasks": (self.sweeps.tasks, True),
            **{f"sweeps.cases.{n}": (c.tasks or [], True) for n, c in self.sweeps.cases.items()},
            "comparison.seeds": (list(self.comparison.seeds), False),
        }
        for key, (names, synthetic) in uses.items():
            known = [name for name, corpus in self.data.items() if corpus.synthetic == synthetic]
            if unknown := [name for name in names if name not in known]:
                raise ValueError(f"{key}: {unknown[0]} is not one of {', '.join(known)}")
        labelled = self.data.get(self.translators.corpus)
        if not labelled or not (labelled.kind == "bible" or labelled.synthetic):
            raise ValueError("translators.corpus: should name a bible or a synthetic corpus")
        return self
