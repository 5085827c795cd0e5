"""The whole meaning check, as one score from 0 to 1."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from dpage.rewriting.meaning.rules import fault
from dpage.text.conventions import Conventions, final_mark

SHIPPED = Path(__file__).parents[2] / "english" / "judge"
PLAIN_ENGLISH = Conventions("sentence", False, ".?")  # as the judge's training texts are written

Pair = tuple[str, str]  # a source and a rewrite


class Verdict(NamedTuple):
    score: float
    fault: str | None = None  # the rule that it breaks, which makes the score 0


class MeaningCheck:
    def __init__(self, judge: Path | None = None) -> None:
        self.folder = judge or SHIPPED

    @cached_property
    def judge(self) -> Callable[[Sequence[Pair]], list[float]]:
        from dpage.rewriting.meaning.judge import Judge

        return Judge(self.folder)

    def __call__(self, pairs: Sequence[Pair]) -> list[Verdict]:
        faults = [fault(*pair) for pair in pairs]
        sound = [as_judged(*pair) for pair, what in zip(pairs, faults, strict=True) if not what]
        scores = iter(self.judge(sound) if sound else ())
        return [Verdict(0.0, what) if what else Verdict(next(scores)) for what in faults]


def as_judged(source: str, rewrite: str) -> Pair:
    """The pair as the judge expects it. A rewrite with no final mark is given its source's."""
    source = PLAIN_ENGLISH.fit(source)
    return source, PLAIN_ENGLISH.fit(
        rewrite if final_mark(rewrite) else rewrite + final_mark(source)
    )
