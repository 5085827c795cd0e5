"""The way from a batch of texts to their rewrites, under one request's patterns and settings."""

from dataclasses import replace

from dpage.config.rewriting import Rewriting
from dpage.models.base import Candidate, Generator
from dpage.rewriting.checked import checked_outputs
from dpage.rewriting.distinct import distinct_outputs, lost_words
from dpage.rewriting.documents import CODE, Part, Segmenter, joined
from dpage.rewriting.faults import FilteredGenerator, cheap_fault, runs_on
from dpage.rewriting.meaning.check import MeaningCheck
from dpage.rewriting.normalised import NormalisedGenerator
from dpage.rewriting.protection import ProtectedGenerator
from dpage.rewriting.rewrites import Rewrites
from dpage.rewriting.spans import ADDRESSES, SpanFinder
from dpage.text.language import other_language

NO_WORDS = "it has no words to reword"
NOT_ENGLISH = "it is not English"

_ADDRESSES = SpanFinder((), ADDRESSES, usual=False)


def decoders_of(numbers: list[int], kind: str) -> list[int]:
    """Seq2Seq has one decoder, so its K outputs are the best K of that one's beam."""
    return [0 if kind == "seq2seq" else number - 1 for number in numbers]


class Rewriter:
    def __init__(
        self,
        fitted: NormalisedGenerator,
        check: MeaningCheck | None,
        numbers: list[int],
        settings: Rewriting,
        english_only: bool,
        one_file: bool,
    ) -> None:
        self.check, self.numbers, self.settings = check, numbers, settings
        self.english_only, self.conventions = english_only, fitted.conventions
        self.decoders = decoders_of(numbers, fitted.settings.model)
        # Without `distinct` a user gets the model's own outputs, and only the help asked for.
        self.checks = check is not None and settings.distinct
        self.documents = self.checks if settings.documents is None else settings.documents
        self.spans = SpanFinder(
            settings.protect, settings.protect_regex, self.checks or self.documents
        )
        self.rules = cheap_fault if settings.min_meaning else None
        self.cut = Segmenter(self.spans, one_file)
        self.model: Generator = ProtectedGenerator(fitted, self.spans, quote=check is not None)
        if settings.distinct or self.documents:
            self.model = FilteredGenerator(self.model, clauses=self.documents)

    def __call__(self, batch: list[str]) -> list[Rewrites]:
        if not self.documents:
            results = self._sentences([text.strip() for text in batch])
            return [replace(one, source=text) for text, one in zip(batch, results, strict=True)]
        cuts = [self.cut(text) for text in batch]
        prose = [" ".join(part.text for part in parts if part.prose) for parts in cuts]
        # One short sentence shows its language less well than the whole text.
        foreign = [self._is_foreign(text) for text in prose]
        wanted = [parts for parts, left in zip(cuts, foreign, strict=True) if not left]
        texts = list(dict.fromkeys(part.text for parts in wanted for part in parts if part.prose))
        found = dict(zip(texts, self._sentences(texts), strict=True))
        return [
            self._left_alone(text, NOT_ENGLISH) if left else self._document(text, parts, found)
            for text, parts, left in zip(batch, cuts, foreign, strict=True)
        ]

    def _document(self, text: str, parts: list[Part], found: dict[str, Rewrites]) -> Rewrites:
        whole = joined(text, parts, found, self.numbers)
        if all(whole.repeated):
            reasons = [found[part.text].reason for part in parts if part.prose]
            reasons = reasons or [CODE if any(part.code for part in parts) else NO_WORDS]
            telling = next((reason for reason in reasons if reason != NO_WORDS), NO_WORDS)
            return self._left_alone(text, telling or "the model found no sound rewrite")
        if not self.checks:
            return whole if self.check else replace(whole, patterns=None, meaning=None)
        rows = zip(whole.paraphrases, whole.scores, self.numbers, whole.meaning or (), strict=True)
        new = [row for row, repeats in zip(rows, whole.repeated, strict=True) if not repeats]
        versions, scores, patterns, meaning = map(list, zip(*new, strict=True))
        return Rewrites(text, versions, scores, [False] * len(new), patterns, meaning)

    def _sentences(self, texts: list[str]) -> list[Rewrites]:
        reasons = [self._reason_to_leave(text) for text in texts]
        wanted = [text for text, reason in zip(texts, reasons, strict=True) if not reason]
        rewrite = self._distinct if self.settings.distinct else self._own_best
        results = iter(self._checked(wanted) if self.checks else rewrite(wanted))
        return [
            self._left_alone(text, reason) if reason else next(results)
            for text, reason in zip(texts, reasons, strict=True)
        ]

    def _reason_to_leave(self, text: str) -> str | None:
        is_word = str.isalpha if self.conventions.worded else str.strip
        if not any(map(is_word, _ADDRESSES.outside(self.spans.outside(text)))):
            return NO_WORDS
        if self._is_foreign(text):
            return NOT_ENGLISH
        limit = self.model.settings.max_length
        if self.documents and self.model.length(text) > limit:
            return f"a sentence of over {limit} tokens is longer than the model has learnt"
        return None

    def _is_foreign(self, text: str) -> bool:
        return self.english_only and other_language(self.spans.outside(text))

    def _left_alone(self, text: str, reason: str) -> Rewrites:
        if self.check:
            return Rewrites(text, [], [], [], [], [], reason)
        count = len(self.numbers)
        if not text.strip():
            return Rewrites(text, [""] * count, [0.0] * count, [False] * count)
        return Rewrites(text, [text] * count, [0.0] * count, [True] * count, reason=reason)

    def _checked(self, texts: list[str]) -> list[Rewrites]:
        assert self.check
        unique, results = list(dict.fromkeys(texts)), {}
        found = checked_outputs(self.model, self.check, unique, self.decoders, self.settings)
        for text, result in zip(unique, found, strict=True):
            if isinstance(result, str):
                results[text] = self._left_alone(text, result)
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
            rare = self.model.rare_words(text)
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
            if self.check:  # nothing is left out, but a record keeps its shape
                verdicts = self.check([(text, output) for output in result.paraphrases])
                result = replace(result, patterns=self.numbers, meaning=[v.score for v in verdicts])
            results.append(result)
        return results


def _record(
    text: str, outputs: list[Candidate], repeated: list[bool], faults: list[str | None]
) -> Rewrites:
    paraphrases, scores = map(list, zip(*outputs, strict=True))
    return Rewrites(text, paraphrases, scores, repeated, faults=faults if any(faults) else [])
