"""Rewriting a batch of texts, each as one piece, under one request's patterns and settings."""

from collections.abc import Sequence
from dataclasses import replace

from dpage.config.rewriting import Rewriting
from dpage.models.base import Candidate, Generator
from dpage.rewriting import reasons
from dpage.rewriting.checked import checked_outputs
from dpage.rewriting.distinct import distinct_outputs, lost_words
from dpage.rewriting.faults import FilteredGenerator, cheap_fault, runs_on
from dpage.rewriting.meaning.check import MeaningCheck
from dpage.rewriting.normalised import NormalisedGenerator
from dpage.rewriting.protection import ProtectedGenerator
from dpage.rewriting.rewrites import Rewrites
from dpage.rewriting.sentences import SentenceGenerator
from dpage.rewriting.spans import ADDRESSES, SpanFinder, as_read, unlabelled
from dpage.text.edits import SWAPS_WORDS
from dpage.text.escapes import Escapes
from dpage.text.language import other_language

_ADDRESSES = SpanFinder((), ADDRESSES, usual=False)


def decoders_of(numbers: list[int], kind: str) -> list[int]:
    """Seq2Seq has one decoder, so its K outputs are the best K of that one's beam."""
    return [0 if kind == "seq2seq" else number - 1 for number in numbers]


class Rewriter:
    def __init__(
        self,
        model: NormalisedGenerator,
        check: MeaningCheck | None,
        numbers: list[int],
        settings: Rewriting,
        english_only: bool = False,
        sentences: bool = False,
        names: Sequence[str] = (),
    ) -> None:
        """`numbers` are the patterns, from 1. `sentences` says that the texts are a document's."""
        self.check, self.numbers, self.settings = check, numbers, settings
        self.english_only, self.sentences = english_only, sentences
        self.conventions = model.conventions
        self.decoders = decoders_of(numbers, model.settings.model)
        self.swapping = [k for k, name in enumerate(names) if name.startswith(SWAPS_WORDS)]
        # Without `distinct` a user gets the model's own outputs, and only the help asked for.
        self.checks = check is not None and settings.distinct
        self.spans = SpanFinder(
            settings.protect, settings.protect_regex, self.checks or sentences, settings.distinct
        )
        self.rules = cheap_fault if settings.min_meaning else None
        self.model: Generator = ProtectedGenerator(model, self.spans, quote=check is not None)
        if sentences:
            self.model = SentenceGenerator(self.model, self.spans)
        if settings.distinct or sentences:
            self.model = FilteredGenerator(self.model, clauses=sentences)

    def __call__(self, batch: list[str]) -> list[Rewrites]:
        # A document's sentences come without their escapes already.
        unescape = self.settings.distinct and not self.sentences
        escapes = [Escapes.of(text if unescape else "") for text in batch]
        texts = [own.removed(text.strip()) for own, text in zip(escapes, batch, strict=True)]
        return [
            replace(result, source=text, paraphrases=list(map(own.added, result.paraphrases)))
            for text, own, result in zip(batch, escapes, self._rewrite(texts), strict=True)
        ]

    def is_foreign(self, text: str) -> bool:
        return self.english_only and other_language(self.spans.outside(text))

    def _rewrite(self, texts: list[str]) -> list[Rewrites]:
        why_not = [self._reason_to_leave(text) for text in texts]
        wanted = [text for text, reason in zip(texts, why_not, strict=True) if not reason]
        rewrite = self._distinct if self.settings.distinct else self._own_best
        results = iter(self._checked(wanted) if self.checks else rewrite(wanted))
        return [
            self.left_alone(text, reason) if reason else next(results)
            for text, reason in zip(texts, why_not, strict=True)
        ]

    def _reason_to_leave(self, text: str) -> str | None:
        is_word = str.isalpha if self.conventions.worded else str.strip
        if not any(map(is_word, _ADDRESSES.outside(self.spans.outside(text)))):
            return reasons.ALL_KEPT if any(map(is_word, text)) else reasons.NO_WORDS
        if self.is_foreign(text):
            return reasons.NOT_ENGLISH
        if self.sentences and self.model.length(text) > self.model.settings.max_length:
            return reasons.TOO_LONG
        return None

    def left_alone(self, text: str, reason: str) -> Rewrites:
        if self.check:
            return Rewrites(text, [], [], [], [], [], reason)
        count = len(self.numbers)
        if not text.strip():
            return Rewrites(text, [""] * count, [0.0] * count, [False] * count)
        return Rewrites(text, [text] * count, [0.0] * count, [True] * count, reason=reason)

    def _checked(self, texts: list[str]) -> list[Rewrites]:
        assert self.check
        unique, results = list(dict.fromkeys(texts)), {}
        found = checked_outputs(
            self.model, self.check, unique, self.decoders, self.settings, self.swapping
        )
        for text, result in zip(unique, found, strict=True):
            if isinstance(result, str):
                results[text] = self.left_alone(text, result)
                continue
            places, outputs, scores, meaning = map(list, zip(*result, strict=True))
            patterns = [self.numbers[place] for place in places]
            results[text] = Rewrites(
                text, outputs, scores, [False] * len(places), patterns, meaning
            )
        return [results[text] for text in texts]

    def _distinct(self, texts: list[str]) -> list[Rewrites]:
        rules = self.rules
        found = distinct_outputs(self.model, texts, self.decoders, self.settings, rules)
        results = []
        for text, (outputs, repeated) in zip(texts, found, strict=True):
            rare = self.model.rare_words(unlabelled(text))
            faults = [
                f"loses {lost[0]}"
                if (lost := lost_words(rare, one.text))
                else rules and rules(text, one.text)
                for one in outputs
            ]
            results.append(_record(text, outputs, repeated, faults))
        return results

    def _own_best(self, texts: list[str]) -> list[Rewrites]:
        decoders, results = self.decoders, []
        ranks = [decoders[:place].count(decoder) for place, decoder in enumerate(decoders)]
        unique = list(dict.fromkeys(decoders))
        picks = [(unique.index(d), rank) for d, rank in zip(decoders, ranks, strict=True)]
        found = self.model.candidates(texts, unique, self.settings, max(ranks) + 1)
        for text, lists in zip(texts, found, strict=True):
            outputs = [lists[d][min(rank, len(lists[d]) - 1)] for d, rank in picks]
            faults = [
                "runs on" if runs_on(text, one) else self.rules and self.rules(text, one.text)
                for one in outputs
            ]
            result = _record(text, outputs, [one == (text, 0.0) for one in outputs], faults)
            if self.check:  # it leaves nothing out here, but its scores are still given
                verdicts = self.check([(as_read(text), as_read(one.text)) for one in outputs])
                result = replace(result, patterns=self.numbers, meaning=[v.score for v in verdicts])
            results.append(result)
        return results


def _record(
    text: str, outputs: list[Candidate], repeated: list[bool], faults: list[str | None]
) -> Rewrites:
    paraphrases, scores = map(list, zip(*outputs, strict=True))
    return Rewrites(text, paraphrases, scores, repeated, faults=faults if any(faults) else [])
