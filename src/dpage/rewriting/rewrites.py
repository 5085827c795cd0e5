"""What a user gets for one text."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Rewrites:
    """One text's outputs, in the order of the patterns asked for."""

    source: str
    paraphrases: list[str]
    scores: list[float]  # log-probabilities; 0 for a text that was left as it is
    repeated: list[bool]  # outputs for which even the widest beam held nothing new
    # A model with a meaning check may leave rewrites out, so it says more:
    patterns: list[int] | None = None  # which one wrote each, counted from 1
    meaning: list[float] | None = None
    reason: str | None = None  # why there is no rewrite
    # What each output does wrong, or None. Empty unless an output had to be given with a fault.
    faults: list[str | None] = field(default_factory=list)

    def is_sound(self, place: int) -> bool:
        """Whether that output is new, and has no known fault."""
        return not self.repeated[place] and not (self.faults and self.faults[place])
