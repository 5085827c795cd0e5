"""Keeping a text's spans: the model is shown them in a form that it copies, and they are put back.

The first try shows a span as naturally as can be, so that the model knows what it means. Where
that loses too many candidates, a second try hides each span behind a made-up word, which any
backbone carries over as it does a name.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

import regex

from dpage.config.rewriting import Decoding
from dpage.models.base import Candidate, Lists
from dpage.rewriting.spans import EDGE, Span, SpanFinder, split_margins
from dpage.rewriting.wrapper import Wrapper

STAND_IN = "ZX"  # and a number
LONGEST_SHOWN = 40  # characters; copying more is slow, and one slip loses the candidate

_EDGE = regex.compile(EDGE)


class MaskedText:
    """One text as the model is to see it, and the way back from the model's outputs."""

    def __init__(self, source: str, finder: SpanFinder, hide: bool, quote: bool) -> None:
        self.source, self.kept = source, {span.text for span in finder.every(source)}
        before, middle, after = split_margins(source)
        if not (middle and self.kept) or any(
            span.kind == "term" and span.text not in middle for span in finder.every(source)
        ):
            before, middle, after = "", source, ""
        self.before, self.after, spans = before, after, finder(middle)
        names = (f"{STAND_IN}{number}" for number in count(11))
        unused = (name for name in names if name not in source.upper())
        self.originals: dict[str, str] = {}  # by what is shown, in lower case
        self.order: list[str] = []
        stand_ins: dict[str | int, str] = {}
        several = sum(span.kind == "ordered" for span in spans) > 1
        self.text, end = "", 0
        for span in spans:
            ordered, shown = several and span.kind == "ordered", span.words
            if hide or ordered or not _can_be_shown(span, spans, middle):
                key = span.start if ordered else span.text
                shown = stand_ins.get(key) or stand_ins.setdefault(key, next(unused))
                shown = shown.lower() if middle.islower() and middle[0].isalpha() else shown
            elif quote and span.kind == "term":
                shown = f"`{shown}`"
            self.originals[shown.lower()] = span.text
            self.order += [shown.lower()] * ordered
            self.text, end = self.text + middle[end : span.start] + shown, span.end
        self.text += middle[end:]
        longest_first = sorted(self.originals, key=len, reverse=True)
        self._shown = regex.compile(f"(?i){'|'.join(map(self._sought, longest_first)) or '(?!)'}")

    def _sought(self, shown: str) -> str:
        """As a whole word, unless it is part of one in the text."""
        whole = f"{EDGE}{regex.escape(shown)}{EDGE}"
        attached = shown.startswith(STAND_IN.lower()) or not regex.search(whole, self.text.lower())
        return regex.escape(shown) if attached else whole

    def reveal(self, output: str) -> str | None:
        """None if a span is lost, doubled, changed or out of order."""
        seen = [shown.lower() for shown in self._shown.findall(output)]
        if [shown for shown in seen if shown in self.order] != self.order:
            return None
        middle = self._shown.sub(lambda one: self.originals.get(one[0].lower(), one[0]), output)
        text: str = self.before + middle + self.after
        if not self.kept:
            return text
        stray = any(text.upper().count(m) > self.source.upper().count(m) for m in ("`", STAND_IN))
        same = all(_times(span, text) == _times(span, self.source) for span in self.kept)
        return text if same and not stray else None


def _can_be_shown(span: Span, spans: list[Span], text: str) -> bool:
    """It is short, and wherever its words stand in an output, they can only be this span."""
    alike = Counter(other.text for other in spans if other.words.lower() == span.words.lower())
    found = _times(span.words.lower(), text.lower())[1]
    return len(span.words) <= LONGEST_SHOWN and alike == {span.text: found}


def _times(span: str, text: str) -> tuple[int, int]:
    """How often it occurs at all, and how often as more than a part of a word or number."""
    starts = [found.start() for found in regex.finditer(regex.escape(span), text)]
    whole = [at for at in starts if _EDGE.match(text, at) and _EDGE.match(text, at + len(span))]
    return len(starts), len(whole)


@dataclass(frozen=True)
class ProtectedGenerator(Wrapper):
    """Every candidate holds its source's spans. Where none does, the source is the candidate."""

    spans: SpanFinder
    quote: bool  # whether the model has learnt to copy what stands in backticks

    def candidates(
        self, texts: Sequence[str], decoders: Sequence[int], settings: Decoding, best: int
    ) -> list[Lists]:
        if not any(map(self.spans, texts)):
            return self.model.candidates(texts, decoders, settings, best)
        asked = max(best, settings.beam) if settings.search == "beam" else best
        kept: list[Lists] = [[[] for _ in decoders] for _ in texts]
        shown: dict[int, str] = {}
        pending = list(range(len(texts)))
        for hide in (False, True):
            disguises = {
                row: MaskedText(texts[row], self.spans, hide, self.quote) for row in pending
            }
            disguises = {row: one for row, one in disguises.items() if one.text != shown.get(row)}
            shown = {row: one.text for row, one in disguises.items()}
            found = self.model.candidates(list(shown.values()), decoders, settings, asked)
            pending = []
            for (row, disguise), lists in zip(disguises.items(), found, strict=True):
                for own, offered in zip(kept[row], lists, strict=True):
                    revealed = ((disguise.reveal(text), score) for text, score in offered)
                    own += [Candidate(text, score) for text, score in revealed if text is not None]
                if not all(kept[row]) or 2 * sum(map(len, kept[row])) < sum(map(len, lists)):
                    pending.append(row)
        return [
            [_likeliest(own, best) or [Candidate(text, 0.0)] for own in lists]
            for text, lists in zip(texts, kept, strict=True)
        ]


def _likeliest(candidates: list[Candidate], best: int) -> list[Candidate]:
    return sorted(candidates, key=lambda candidate: -candidate.score)[:best]
