"""What the experiments that rewrite as a user would have in common."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from dpage.config.rewriting import FOR_USERS, Decoding, Rewriting
from dpage.models.base import Candidate, Lists
from dpage.rewriting import checked
from dpage.rewriting.wrapper import Wrapper


def choice_settings() -> dict[str, object]:
    """For a fingerprint: the defaults and weights by which a rewrite is chosen."""
    weights = {name: value for name, value in vars(checked).items() if name.isupper()}
    return Rewriting.model_validate(FOR_USERS).model_dump(mode="json") | weights


@dataclass(frozen=True)
class CachedGenerator(Wrapper):
    """Makes no search twice, since a pattern's own best output is the first of its beam."""

    found: dict[tuple[str, int, int], list[Candidate]] = field(default_factory=dict)

    def candidates(
        self, texts: Sequence[str], decoders: Sequence[int], settings: Decoding, best: int
    ) -> list[Lists]:
        found, beam = self.found, settings.beam
        new = [text for text in texts if any((text, one, beam) not in found for one in decoders)]
        searched = self.model.candidates(new, decoders, settings, beam)
        for text, lists in zip(new, searched, strict=True):
            found.update(zip(((text, one, beam) for one in decoders), lists, strict=True))
        return [[found[text, one, beam][:best] for one in decoders] for text in texts]
