"""One call's texts: they are checked, gathered in batches, and each sent to its rewriter."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from dpage.config.training import MAX_TOKENS
from dpage.errors import DpageError
from dpage.rewriting import documents
from dpage.rewriting.document_rewriter import DocumentRewriter
from dpage.rewriting.documents import Document, LineSegmenter
from dpage.rewriting.rewriter import Rewriter
from dpage.rewriting.rewrites import Rewrites

BLOCK = 512  # lines of a file that are parsed at once; up to twice as many, to end at a blank line


class TextTooLong(DpageError):
    """A text is over the limit on what a model is given in one piece."""


class Request:
    def __init__(
        self, whole: Rewriter, by_sentence: Rewriter, batch: int, pretrained: bool
    ) -> None:
        """`whole` takes the texts that stay in one piece, and `by_sentence` those of documents."""
        self.whole, self.by_sentence = whole, DocumentRewriter(by_sentence, batch)
        self.spans, self.settings, self.batch = by_sentence.spans, whole.settings, batch
        self.pretrained = pretrained

    def stream(
        self, texts: Iterable[str], name: str, one_file: bool, ready: Callable[[], bool]
    ) -> Iterator[Rewrites]:
        """See `Paraphraser.stream`."""
        sizes = (BLOCK, 2 * BLOCK) if one_file else (self.batch, self.batch)
        segmenter, done = LineSegmenter(), 0
        for block in _blocks(self._valid(texts, name), *sizes, ready):
            found: Iterator[Document]
            found = (documents.segment(text, self.spans) for text in filter(self._is_split, block))
            if one_file and self.settings.documents is not False:
                paragraphs = segmenter.paragraphs(block)
                if (line := documents.first_wrapped_line(block, paragraphs)) is not None:
                    raise DpageError(
                        f"{name}, line {done + line + 1}: the sentence goes on in the next line, "
                        "but `dpage paraphrase` takes one text a line; for wrapped paragraphs use "
                        "`dpage rewrite`, or if each line is a text, add --no-documents"
                    )
                if self._is_split(""):
                    found = documents.line_documents(block, paragraphs, self.spans)
            for start in range(0, len(block), self.batch):
                yield from self._rewrite(block[start : start + self.batch], found)
            done += len(block)

    def _is_split(self, text: str) -> bool:
        """Whether the text is rewritten sentence by sentence."""
        if self.settings.documents is not None:
            return self.settings.documents
        return self.settings.distinct and (self.pretrained or documents.has_several_lines(text))

    def _rewrite(self, batch: list[str], found: Iterator[Document]) -> Iterator[Rewrites]:
        """`found` goes on with a document for each text of the batch that is to be split."""
        split = list(map(self._is_split, batch))
        pieces = [text for text, is_split in zip(batch, split, strict=True) if not is_split]
        whole = iter(self.whole(pieces) if pieces else ())
        by_sentence = iter(self.by_sentence(list(islice(found, sum(split)))))
        return (next(by_sentence if is_split else whole) for is_split in split)

    def _valid(self, texts: Iterable[str], name: str) -> Iterator[str]:
        for line, text in enumerate(texts, 1):
            if not isinstance(text, str):
                raise DpageError(f"{name}, line {line}: expected a string, not {text!r}")
            try:
                text.encode()
            except UnicodeEncodeError:
                raise DpageError(f"{name}, line {line}: not valid Unicode text") from None
            if text.strip() and not self._is_split(text):
                length = self.whole.model.length(text.strip())
                if length > MAX_TOKENS:
                    raise TextTooLong(
                        f"{name}, line {line}: {length:,} tokens, over the limit of "
                        f"{MAX_TOKENS:,}; split it into sentences, as --documents does"
                    )
            yield text


def _blocks(
    texts: Iterable[str], size: int, most: int, ready: Callable[[], bool]
) -> Iterator[list[str]]:
    """A block ends at a blank text once it has `size`, at `most`, or when no more is `ready`."""
    block: list[str] = []
    try:
        for text in texts:
            block.append(text)
            if len(block) >= (most if text.strip() else size) or not ready():
                yield block
                block = []
    except DpageError:  # the texts before a faulty one are still answered
        yield block
        raise
    yield block
