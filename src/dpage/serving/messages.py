"""The JSON that the server takes and gives. Its OpenAPI description is made from these classes."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, model_validator

from dpage.config.base import Config, checked
from dpage.config.rewriting import Rewriting
from dpage.config.serving import Limits

WIDEST_BEAM = 40  # narrower than the command's, since every other client waits for a search

Beam = Annotated[int, Field(ge=1, le=WIDEST_BEAM)]
Term = Annotated[str, Field(min_length=1, max_length=200)]
Text = Annotated[str, Field(min_length=0)]  # with any constraint, half a surrogate pair is refused


class Question(Config):
    """Texts, and options of `dpage paraphrase`. One that is left out or null is the server's."""

    # The options are listed one by one, so that no new setting is ever open to clients by chance.
    model_config = ConfigDict(strict=True)

    texts: list[Text] = Field(examples=[["How do I reset my password?"]], fail_fast=True)
    patterns: list[int | str] | None = Field(
        None, description="Only these, by name or by number from 1.", fail_fast=True
    )
    protect: list[Term] | None = Field(
        None, max_length=100, description="Terms to keep exactly, besides the server's own."
    )
    documents: bool | None = Field(None, description="Rewrite sentence by sentence.")
    min_meaning: float | None = Field(None, ge=0, le=1, description="0 turns the check off.")
    distinct: bool | None = Field(None, description="Differ from each other and from the source.")
    scores: bool | None = Field(None, description="Add log-probabilities.")
    changes: bool | None = Field(None, description="Add which words of each rewrite changed.")
    beam: Beam | None = None
    max_beam: Beam | None = None
    search: Literal["beam", "sample", "diverse"] | None = None
    pooled: bool | None = None
    contrast: float | None = Field(None, ge=0, le=100)
    cut_penalty: float | None = Field(None, ge=0, le=100)
    length_penalty: float | None = Field(None, ge=0, le=100)
    temperature: float | None = Field(None, ge=0.01, le=100)
    diversity: float | None = Field(None, ge=0, le=100)
    seed: int | None = Field(None, ge=0, lt=1 << 32)

    @model_validator(mode="before")
    @classmethod
    def _refuse_keys(cls, values: Any) -> Any:
        keys = list(values) if isinstance(values, dict) else []
        if odd := [key for key in keys if not key.isprintable()]:  # it cannot be quoted as it is
            raise ValueError(f"unknown key {odd[0]!a}")
        if "protect_regex" in keys:
            raise ValueError(
                "protect_regex is never taken from a request; "
                "list terms in protect, or start the server with --protect-regex"
            )
        return values

    def settings(self, defaults: Rewriting) -> Rewriting:
        given = self.model_dump(
            exclude={"texts", "patterns", "scores", "changes"}, exclude_none=True
        )
        given["protect"] = sorted({*defaults.protect, *(self.protect or ())})
        return checked(Rewriting, defaults.model_dump() | given, "")


class Record(BaseModel):
    """A line of `dpage paraphrase --format jsonl`. Its lists are all of one length."""

    source: str
    paraphrases: list[str]
    patterns: list[int] | None = Field(None, description="With a meaning check: whose each is.")
    names: list[str] | None = Field(None, description="Those patterns' names.")
    meaning: list[float] | None = Field(None, description="The meaning check's scores, 0 to 1.")
    reason: str | None = Field(None, description="Why there is no rewrite.")
    scores: list[float] | None = None
    repeated: list[bool] | None = Field(None, description="Which repeat another or the source.")
    faults: list[str | None] | None = Field(None, description="What each does wrong, if any does.")
    changes: list[list[tuple[str, bool]]] | None = Field(
        None, description="Each rewrite in pieces, with true for those that changed."
    )


class Answer(BaseModel):
    results: list[Record] = Field(description="One for each text, in order.")
    warnings: list[str] | None = Field(None, description="Of options that had no effect.")
    absent_terms: list[str] | None = Field(None, description="Those of `protect` in no text.")


class Refusal(BaseModel):
    detail: str = Field(description="The cause, in one line.")


class Health(BaseModel):
    status: Literal["ok", "stopped"]
    patterns: int
    names: list[str] = Field(description="Of the patterns, if they have any.")
    queued: int = Field(description="Texts in all the requests not yet answered.")
    busy_seconds: float = Field(description="How long the model has been at its present batch.")
    english: bool = Field(description="Whether the model takes only English.")
    limits: Limits
