"""The two protocols through which the rest of dpage trains a network and gets text from it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, runtime_checkable

from dpage.config.settings import Decoding, RunSettings
from dpage.data.arrays import Ints, Pairs, Tokens

if TYPE_CHECKING:  # a generator may run without torch
    from torch import Tensor, nn


class Backbone(Protocol):
    """A network to train. Weights that need no gradient are frozen, and never in a checkpoint."""

    @property
    def settings(self) -> RunSettings: ...

    @property
    def network(self) -> nn.Module: ...

    @property
    def tokens(self) -> Tokens: ...

    @property
    def words(self) -> int:
        """How many token ids there are."""
        ...

    def read(
        self, pairs: Pairs, rows: Ints, shortlist: Ints | None = None
    ) -> Callable[[Tensor], Tensor]:
        """Encode B pairs, given longest target first, once for any number of patterns.

        The result takes R patterns for each pair, [B, R], and gives the target's cross-entropy
        under each, [B, R], with its end marker's. It may take the softmax over `shortlist` alone.
        """
        ...

    def stored(self, pairs: Pairs) -> tuple[dict[str, bytes], dict[str, Any]]:
        """The files of its model once trained on `pairs`, and its entries of config.json."""
        ...


@runtime_checkable
class Scheduled(Protocol):
    """A backbone whose loss changes in the course of training."""

    def reach(self, progress: float) -> None:
        """Called before each update, with the share of all steps that is done."""
        ...


class Candidate(NamedTuple):
    text: str
    score: float  # log-probability


Lists = list[list[Candidate]]  # for one source: each decoder's candidates, best first


class Generator(Protocol):
    """A trained model. Text goes in and text comes out."""

    @property
    def settings(self) -> RunSettings: ...

    def length(self, text: str) -> int:
        """In tokens."""
        ...

    def rare_words(self, text: str) -> list[str]:
        """Words of the text that the model has not learnt, and that an output should keep."""
        ...

    def candidates(
        self, texts: Sequence[str], decoders: Sequence[int], settings: Decoding, best: int
    ) -> list[Lists]:
        """One to `best` candidates from each of `decoders`, for each text. No text is blank."""
        ...
