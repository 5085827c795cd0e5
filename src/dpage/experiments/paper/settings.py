"""The study's keys of params.yaml, once a preset has been laid over the rest of the file."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    Field,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    model_validator,
)

from dpage.config.base import Config
from dpage.config.settings import Decoding, Layers, Patterns, Seed, Training
from dpage.experiments.experiment import Name, SharedParams, require
from dpage.experiments.paper.corpora.settings import Corpus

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
    require(Training, apart)
    require(Training, {key: values[key] for key in values.keys() - apart.keys()})
    return values


def _no_repeats(values: list[Any]) -> list[Any]:
    if len(set(values)) < len(values):
        raise ValueError("each value should be listed once")
    return values


Overrides = Annotated[dict[str, Any], AfterValidator(_training_keys)]
DecodingOverrides = Annotated[dict[str, Any], AfterValidator(lambda keys: require(Decoding, keys))]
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
    bertscore: str | None = None  # the encoder's name or folder


class Outside(Config):
    """Another system's outputs for a corpus's test set."""

    corpus: Name
    files: list[str] = Field(min_length=1)  # plain text, one file for each decoder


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

    sources: PositiveInt  # the first so many of the test set
    temperature: list[PositiveFloat] = Field(min_length=1)
    diversity: list[Weight] = Field(min_length=1)
    overlap: list[Weight] = Field(min_length=1)
    contrast: list[Weight] = Field(min_length=1)


class Translators(Config):
    corpus: Name
    seeds: Seeds
    training: Overrides


class Params(SharedParams):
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
    recipes: Recipes
    sizes: Sizes
    plus: Overrides
    contrast: Weight
    data: dict[Name, Corpus]
    outside: dict[Name, Outside] = Field(default_factory=dict)
    paired: Annotated[list[tuple[str, str]], Once] = Field(default_factory=list)  # systems' names
    ablations: dict[Name, Ablation]
    sweeps: Sweeps
    comparison: Comparison
    curves: Curves
    translators: Translators

    @property
    def ks(self) -> list[int]:
        """The numbers of patterns to train."""
        return (
            sorted({*self.patterns, *self.more_patterns}) if self.more_patterns else self.patterns
        )

    @property
    def featured(self) -> int:
        """The K of the tables that show just one: the nearest to the paper's 4."""
        return min(self.ks, key=lambda k: abs(k - 4))

    def overridden(self) -> Iterator[tuple[str, str, str]]:
        """`training` overrides all other sections on a model, and `sizes` the recipe."""
        recipe, its_values = f"recipes.{self.recipe}", getattr(self.recipes, self.recipe)
        sizes = {"real": self.sizes.real, "synthetic": self.sizes.synthetic}
        own = {f"sweeps.cases.{name}": case for name, case in self.sweeps.cases.items()}
        others = {f"ablations.{name}": entry for name, entry in self.ablations.items()}
        targets: dict[str, Any] = {"sweeps": self.sweeps, "translators": self.translators}
        sections = {
            recipe: its_values,
            **{f"sizes.{kind}": values for kind, values in sizes.items()},
            "plus": self.plus,
            **{f"{name}.training": one.training for name, one in (targets | own | others).items()},
        }
        for section, values in sections.items():
            for key in (key for key in values if key in self.training):
                yield f"{section}.{key}", f"training.{key}", ""
        for key in its_values:
            if kinds := [kind for kind in sizes if key in sizes[kind]]:
                where = f"{' and '.join(kinds)} corpora"
                yield f"{recipe}.{key}", f"sizes.{kinds[0]}.{key}", where
        if "layers" in self.training and set(self.depths) - {self.training["layers"]}:
            yield "training.layers", "depths", "Seq2Seq of other depths"
        for name, system in self.outside.items():
            if system.corpus not in (*self.corpora, *self.comparison.seeds):
                yield f"outside.{name}.corpus", "corpora", ""

    @model_validator(mode="after")
    def _paired_tests_can_resample(self) -> Self:
        if self.paired and not self.scoring.resamples:
            raise ValueError("paired: needs scoring.resamples above 0")
        return self

    @model_validator(mode="after")
    def _corpora_exist(self) -> Self:
        uses = {
            "corpora": (self.corpora, False),
            "synthetic": (self.synthetic, True),
            "sweeps.tasks": (self.sweeps.tasks, True),
            **{f"sweeps.cases.{n}": (c.tasks or [], True) for n, c in self.sweeps.cases.items()},
            "comparison.seeds": (list(self.comparison.seeds), False),
            **{f"outside.{n}.corpus": ([one.corpus], False) for n, one in self.outside.items()},
        }
        for key, (names, synthetic) in uses.items():
            known = [name for name, corpus in self.data.items() if corpus.synthetic == synthetic]
            if unknown := [name for name in names if name not in known]:
                raise ValueError(f"{key}: {unknown[0]} is not one of {', '.join(known)}")
        labelled = self.data.get(self.translators.corpus)
        if not labelled or not (labelled.kind == "bible" or labelled.synthetic):
            raise ValueError("translators.corpus: should name a bible or a synthetic corpus")
        return self
