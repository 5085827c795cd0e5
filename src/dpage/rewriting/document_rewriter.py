"""Rewriting texts sentence by sentence, with one pattern through the whole of each version."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from dpage.rewriting import reasons
from dpage.rewriting.documents import Document
from dpage.rewriting.rewriter import Rewriter
from dpage.rewriting.rewrites import Rewrites

SHORT_PASSAGE = 8  # words; the language of fewer is taken to be that of the whole text


class DocumentRewriter:
    def __init__(self, rewriter: Rewriter, batch: int) -> None:
        """`batch` is the number of sentences that go to the model at once."""
        self.rewriter, self.batch = rewriter, batch

    def __call__(self, documents: list[Document]) -> list[Rewrites]:
        wanted = [self.sentences(document) for document in documents]
        found = dict(self.rewritten(sentence for own in wanted for sentence in own))
        return [
            self.assemble(document, {sentence: found[sentence] for sentence in own})
            for document, own in zip(documents, wanted, strict=True)
        ]

    def sentences(self, document: Document) -> list[str]:
        """The distinct sentences that are to be rewritten: none in a language the model lacks."""
        is_foreign = self.rewriter.is_foreign
        texts = [" ".join(passage.sentences) for passage in document.passages]
        mostly_foreign = len(texts) > 1 and is_foreign(" ".join(texts))
        wanted = (
            passage
            for passage, text in zip(document.passages, texts, strict=True)
            if not ((mostly_foreign and len(text.split()) < SHORT_PASSAGE) or is_foreign(text))
        )
        return list(dict.fromkeys(one for passage in wanted for one in passage.sentences))

    def rewritten(self, sentences: Iterable[str]) -> Iterator[tuple[str, Rewrites]]:
        unique = list(dict.fromkeys(sentences))
        for start in range(0, len(unique), self.batch):
            batch = unique[start : start + self.batch]
            yield from zip(batch, self.rewriter(batch), strict=True)

    def assemble(self, document: Document, found: Mapping[str, Rewrites]) -> Rewrites:
        """A version for each pattern, in which a sentence with no sound rewrite stays as it was.

        A version's score is the sum of its new sentences', and its meaning that of the worst.
        """
        source, numbers = document.text, self.rewriter.numbers
        sentences = [one for passage in document.passages for one in passage.sentences]
        versions, scores, meanings = [], [], []
        for place in range(len(numbers)):
            places = {text: _place_in(result, place, numbers) for text, result in found.items()}
            chosen = {text: (found[text], at) for text, at in places.items() if at is not None}
            new = {text: result.paraphrases[at] for text, (result, at) in chosen.items()}
            used = [chosen[text] for text in sentences if text in chosen]
            versions.append(document.with_sentences(new, self.rewriter.spans))
            scores.append(sum((result.scores[at] for result, at in used), 0.0))
            meanings.append(min((one.meaning[at] for one, at in used if one.meaning), default=1.0))
        repeated = [text in (source, *versions[:place]) for place, text in enumerate(versions)]
        if all(repeated):
            return self.rewriter.left_alone(source, _reason(source, sentences, found))
        whole = Rewrites(source, versions, scores, repeated, numbers, meanings)
        if not self.rewriter.checks:
            return whole if self.rewriter.check else replace(whole, patterns=None, meaning=None)
        rows = zip(versions, scores, numbers, meanings, strict=True)
        fresh = [row for row, repeats in zip(rows, repeated, strict=True) if not repeats]
        versions, scores, patterns, meanings = map(list, zip(*fresh, strict=True))
        return Rewrites(source, versions, scores, [False] * len(fresh), patterns, meanings)


def _place_in(result: Rewrites, place: int, numbers: list[int]) -> int | None:
    """Where a sentence's rewrites hold a sound one by the pattern `numbers[place]`, if they do."""
    own = [place]
    if result.patterns is not None:
        own = [at for at, number in enumerate(result.patterns) if number == numbers[place]]
        own = own[numbers[:place].count(numbers[place]) :]  # a pattern may be asked for twice
    return own[0] if own and result.is_sound(own[0]) else None


def _reason(source: str, sentences: list[str], found: Mapping[str, Rewrites]) -> str:
    if not sentences:
        return reasons.NOT_PROSE if any(map(str.isalpha, source)) else reasons.NO_WORDS
    given = [found[text].reason if text in found else reasons.NOT_ENGLISH for text in sentences]
    telling = (reason for reason in given if reason not in (reasons.NO_WORDS, reasons.ALL_KEPT))
    return next(telling, given[0]) or reasons.NO_OTHER_WORDING
