"""Keeping a text's spans: the model is shown them in a form that it copies, and they are put back.

The first try shows a span as naturally as can be, so that the model knows what it means. Where
that loses too many candidates, a second try hides each span behind a made-up word, which any
model carries over as it does a name.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, count

import regex

from dpage.config.rewriting import Decoding
from dpage.config.training import MAX_TOKENS
from dpage.models.base import Candidate, Lists
from dpage.rewriting.spans import EDGE, Span, SpanFinder, inner_mark, split_margins, unlabelled
from dpage.rewriting.wrapper import Wrapper

STAND_IN = "ZX"  # the made-up words are ZX11, ZX12 and so on
LONGEST_SHOWN = 40  # characters; copying more is slow, and one slip loses the candidate

_EDGE = regex.compile(EDGE)


class MaskedText:
    """One text as the model is to see it, and the way back from the model's outputs."""

    def __init__(self, source: str, finder: SpanFinder, hide: bool, quote: bool) -> None:
        """`hide` replaces every span by a made-up word, and `quote` puts terms in backticks."""
        every = list(finder.every(source))
        self.source, self.kept = source, {span.text for span in every}
        before, middle, after = split_margins(source)
        if not (middle and self.kept) or any(
            span.kind == "term" and span.text not in middle for span in every
        ):
            before, middle, after = "", source, ""
        self.before, self.after, spans = before, after, finder(middle)
        in_capitals, plain = source.upper(), unlabelled(middle)
        names = (f"{STAND_IN}{number}" for number in count(11))
        unused = (name for name in names if name not in in_capitals)
        self.originals: dict[str, str] = {}  # by what is shown, in lower case
        self.order: list[str] = []
        stand_ins: dict[str | int, str] = {}
        in_lower_case = middle[:1].isalpha() and plain.islower()
        several = sum(span.ordered for span in spans) > 1
        showable = set() if hide else _showable(spans, middle)
        self.text, end = "", 0
        for span in spans:
            ordered, shown = several and span.ordered, span.words
            # The order of two that are alike, such as %s and %s, shows only if they are hidden.
            unique = span.kind == "conversion" and middle.count(span.text) == 1
            if span.text not in showable or (ordered and not unique):
                key = span.start if ordered else span.text
                shown = stand_ins.get(key) or stand_ins.setdefault(key, next(unused))
                shown = shown.lower() if in_lower_case else shown
                shown += inner_mark(span) if span.end == len(middle) else ""
            elif quote and span.kind == "term":
                shown = f"`{shown}`"
            self.originals[shown.lower()] = span.text
            self.order += [shown.lower()] * ordered
            self.text, end = self.text + middle[end : span.start] + shown, span.end
        self.text += middle[end:]

    @cached_property
    def _shown(self) -> regex.Pattern[str]:
        longest_first = sorted(self.originals, key=len, reverse=True)
        return regex.compile(f"(?i){'|'.join(map(self._sought, longest_first)) or '(?!)'}")

    def _sought(self, shown: str) -> str:
        """As a whole word, unless it is part of one in the text."""
        attached = shown.startswith(STAND_IN.lower()) or not _times(shown, self.text.lower())[1]
        return str(regex.escape(shown) if attached else f"{EDGE}{regex.escape(shown)}{EDGE}")

    def reveal(self, output: str) -> str | None:
        """The output with its spans put back; None if one is lost, doubled or out of order."""
        seen = [shown.lower() for shown in self._shown.findall(output)]
        if [shown for shown in seen if shown in self.order] != self.order:
            return None
        middle = self._shown.sub(lambda one: self.originals.get(one[0].lower(), one[0]), output)
        text: str = self.before + middle + self.after
        if not self.kept:
            return text
        # In an ICU message an apostrophe before a brace escapes it; to printf, any % is syntax.
        marks = ["`", "{", "}", "'{", "\\", STAND_IN, *("%" for s in self.kept if s[0] == "%")]
        stray = any(text.upper().count(m) > self.source.upper().count(m) for m in set(marks))
        same = all(_times(span, text) == _times(span, self.source) for span in self.kept)
        return text if same and not stray else None


def _showable(spans: list[Span], text: str) -> set[str]:
    """The short spans whose words, wherever they stand in an output, can only be that span."""
    alike: dict[str, Counter[str]] = {}
    for span in spans:
        if len(span.words) <= LONGEST_SHOWN:
            alike.setdefault(span.words.lower(), Counter())[span.text] += 1
    # The words of an entity may come again in its label, which the model is never shown.
    plain = unlabelled(text).lower()
    only = ((words, *own.popitem()) for words, own in alike.items() if len(own) == 1)
    return {span for words, span, times in only if _times(words, plain)[1] == times}


def _times(span: str, text: str) -> tuple[int, int]:
    """How often it occurs at all, and how often it is not just a part of a word or number."""
    pieces = text.split(span)[:-1]
    starts = [end - len(span) for end in accumulate(len(piece) + len(span) for piece in pieces)]
    whole = [at for at in starts if _EDGE.match(text, at) and _EDGE.match(text, at + len(span))]
    return len(starts), len(whole)


@dataclass(frozen=True)
class ProtectedGenerator(Wrapper):
    """Every candidate holds its source's spans. Where none does, the source is the candidate."""

    spans: SpanFinder
    quote: bool  # whether the model has learnt to copy what stands in backticks

    def length(self, text: str) -> int:
        """Of the longer of the two forms in which the model may be shown the text."""
        spans = len(self.spans(text))
        if not spans or spans > MAX_TOKENS:  # each span is at least one token
            return max(spans, self.model.length(text))
        masked = (MaskedText(text, self.spans, hide, self.quote) for hide in (False, True))
        return max(self.model.length(one.text) for one in masked)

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
            masked = {row: MaskedText(texts[row], self.spans, hide, self.quote) for row in pending}
            masked = {row: one for row, one in masked.items() if one.text != shown.get(row)}
            shown = {row: one.text for row, one in masked.items()}
            found = self.model.candidates(list(shown.values()), decoders, settings, asked)
            pending = []
            for (row, mask), lists in zip(masked.items(), found, strict=True):
                for own, offered in zip(kept[row], lists, strict=True):
                    revealed = ((mask.reveal(text), score) for text, score in offered)
                    own += [Candidate(text, score) for text, score in revealed if text is not None]
                if not all(kept[row]) or 2 * sum(map(len, kept[row])) < sum(map(len, lists)):
                    pending.append(row)
        return [
            [_likeliest(own, best) or [Candidate(text, 0.0)] for own in lists]
            for text, lists in zip(texts, kept, strict=True)
        ]


def _likeliest(candidates: list[Candidate], best: int) -> list[Candidate]:
    return sorted(candidates, key=lambda candidate: -candidate.score)[:best]
