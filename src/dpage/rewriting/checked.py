"""Each pattern's best real rewrite that passes the meaning check, or none.

Searching and judging are both slow, so neither does more than is needed. The beam starts narrow,
and is widened only for a pattern that has no rewrite yet. A pattern's candidates are judged best
first, until one passes.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from typing import NamedTuple

from dpage.config.rewriting import Rewriting
from dpage.models.base import Candidate, Generator
from dpage.rewriting import reasons
from dpage.rewriting.meaning.check import MeaningCheck, Verdict
from dpage.rewriting.spans import as_read, unlabelled
from dpage.text.respelling import is_respelling
from dpage.text.words import overlap, wording, words

NARROW_BEAM = 2
# Candidates are ranked by their log-probability a word, less a penalty of this weight for the share
# of word bigrams that are copied from the source.
OVERLAP_WEIGHT = 0.3
MOST_ALIKE = 2  # rewrites of one text that may open with the same new words


class Choice(NamedTuple):
    place: int  # in the list of decoders asked for
    text: str
    score: float
    meaning: float


@dataclass(eq=False)
class _Selection:
    """The state of the choice for one source."""

    source: str
    places: dict[int, list[int]]  # for each decoder, its places that have no rewrite yet
    queues: dict[int, list[tuple[float, Candidate]]] = field(default_factory=dict)  # best first
    chosen: list[Choice] = field(default_factory=list)
    verdicts: dict[str, Verdict] = field(default_factory=dict)

    def offer(self, decoder: int, candidates: list[Candidate], needs_new_word: bool) -> None:
        source = unlabelled(self.source)
        known = {*wording(source)} if needs_new_word else set()
        ranked = [
            (self._rank(one), one)
            for one in candidates
            if {*wording(text := unlabelled(one.text))} - known and not is_respelling(source, text)
        ]
        self.queues[decoder] = sorted(ranked, key=lambda entry: -entry[0])

    def advance(self, min_meaning: float) -> list[str]:
        """Settle all that the verdicts so far allow. Returns the texts to judge next."""
        while ready := {k: queue for k, queue in self.queues.items() if queue and self.places[k]}:
            if any(queue[0][1].text not in self.verdicts for queue in ready.values()):
                heads = (one.text for k in ready for _, one in ready[k][: len(self.places[k])])
                return [text for text in dict.fromkeys(heads) if text not in self.verdicts]
            decoder = max(ready, key=lambda k: ready[k][0][0])
            _, (text, score) = ready[decoder].pop(0)
            if (meaning := self.verdicts[text].score) >= min_meaning and self._is_fresh(text):
                self.chosen.append(Choice(self.places[decoder].pop(0), text, score, meaning))
        return []

    def _rank(self, candidate: Candidate) -> float:
        text = unlabelled(candidate.text)
        copied = overlap(unlabelled(self.source), text)
        return candidate.score / len(words(text)) - OVERLAP_WEIGHT * copied

    def _is_fresh(self, text: str) -> bool:
        """Whether it differs enough from the rewrites that are already chosen."""
        source, ours = unlabelled(self.source), unlabelled(text)
        others = [unlabelled(one.text) for one in self.chosen]
        opening = words(ours)[:2]
        alike = sum(words(other)[:2] == opening != words(source)[:2] for other in others)
        return alike < MOST_ALIKE and not any(is_respelling(other, ours) for other in others)

    def reason(self) -> str:
        faults = Counter(verdict.fault for verdict in self.verdicts.values())
        if not faults:
            return reasons.NO_OTHER_WORDING
        if None in faults:
            return reasons.MEANING_CHANGED
        return reasons.rule_broken(str(faults.most_common(1)[0][0]))


def checked_outputs(
    model: Generator,
    check: MeaningCheck,
    texts: Sequence[str],
    decoders: Sequence[int],
    settings: Rewriting,
    swapping: Collection[int] = (),
) -> list[list[Choice] | str]:
    """For each source its rewrites, or else the reason why it has none.

    The decoders in `swapping` are named for swapping words, so their rewrites must have a new word.
    """
    places = {k: [place for place, one in enumerate(decoders) if one == k] for k in decoders}
    selections = [_Selection(text, deepcopy(places)) for text in texts]
    for beam in sorted({min(NARROW_BEAM, settings.beam), settings.beam}):
        _search(model, selections, decoders, settings.model_copy(update={"beam": beam}), swapping)
        while asked := [(one, t) for one in selections for t in one.advance(settings.min_meaning)]:
            verdicts = check([(as_read(one.source), as_read(text)) for one, text in asked])
            for (selection, text), verdict in zip(asked, verdicts, strict=True):
                selection.verdicts[text] = verdict
    return [sorted(one.chosen) or one.reason() for one in selections]


def _search(
    model: Generator,
    selections: list[_Selection],
    decoders: Sequence[int],
    settings: Rewriting,
    swapping: Collection[int],
) -> None:
    """Offer new candidates wherever a decoder still has a place to fill."""
    # Decoders share a search if the same texts need them, and they have equally many places.
    searches: dict[tuple[tuple[_Selection, ...], int], list[int]] = defaultdict(list)
    for decoder, places in Counter(decoders).items():
        if needy := tuple(selection for selection in selections if selection.places[decoder]):
            searches[needy, places].append(decoder)
    for (needy, places), asked in searches.items():
        sources = [selection.source for selection in needy]
        found = model.candidates(sources, asked, settings, settings.beam * places)
        for selection, lists in zip(needy, found, strict=True):
            for decoder, candidates in zip(asked, lists, strict=True):
                selection.offer(decoder, candidates, decoder in swapping)
