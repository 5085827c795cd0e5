"""What the experiments that rewrite as a user would have in common."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from dpage.config.rewriting import FOR_USERS, Decoding, Rewriting
from dpage.models.base import Lists
from dpage.rewriting import checked
from dpage.rewriting.wrapper import Wrapper


def choice_settings() -> dict[str, object]:
    """For a fingerprint: the defaults and weights by which a rewrite is chosen."""
    weights = {name: value for name, value in vars(checked).items() if isinstance(value, float)}
    return Rewriting.model_validate(FOR_USERS).model_dump(mode="json") | weights


@dataclass(frozen=True)
class CachedGenerator(Wrapper):
    """Searches each text once, since a pattern's own best output is the first of its beam."""

    found: dict[str, Lists] = field(default_factory=dict)

    def candidates(
        self, texts: Sequence[str], decoders: Sequence[int], settings: Decoding, best: int
    ) -> list[Lists]:
        new = [text for text in texts if text not in self.found]
        beams = self.model.candidates(new, decoders, settings, settings.beam)
        self.found.update(zip(new, beams, strict=True))
        return [[own[:best] for own in self.found[text]] for text in texts]
