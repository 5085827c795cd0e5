"""For `dpage rewrite`: a document is read, rewritten with one pattern, and written out."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from tqdm import tqdm

from dpage.errors import DpageError
from dpage.files import writing
from dpage.rewriting.documents import segment
from dpage.rewriting.request import Request

log = logging.getLogger(__name__)


def rewritten(text: str, request: Request, name: str) -> str:
    """The request has one pattern. How much it changed goes to the log, under `name`."""
    rewriter, document = request.by_sentence, segment(text, request.spans)
    sentences = rewriter.sentences(document)
    progress = tqdm(total=len(sentences), unit=" sentences", leave=False, disable=None)
    found = {}
    with progress:
        for sentence, rewrites in rewriter.rewritten(sentences):
            found[sentence] = rewrites
            progress.update()
    result = rewriter.assemble(document, found)
    if result.reason or not text.strip():
        log.warning("dpage: warning: %s is unchanged: %s", name, result.reason or "it is empty")
        return text
    every = [sentence for passage in document.passages for sentence in passage.sentences]
    changed = {text for text, one in found.items() if one.paraphrases and one.is_sound(0)}
    count = sum(sentence in changed for sentence in every)
    log.info("%s: reworded %s of %s sentences", name, f"{count:,}", f"{len(every):,}")
    return result.paraphrases[0]


@contextmanager
def output(
    path: Path | None, source: Path | None, encoding: str
) -> Iterator[Callable[[str], None]]:
    """Yield a function that writes the document to a new file, or for None to standard output.

    The file is made at once, so that a wrong path is refused before any work is done.
    """
    if path:
        _create(path, source)

    def write(text: str) -> None:
        try:
            content = text.encode(encoding)
        except UnicodeEncodeError as error:
            raise DpageError(
                f"the rewrite holds {text[error.start]!r}, which {encoding} lacks; "
                "save the document as UTF-8"
            ) from None
        if not path:
            sys.stdout.buffer.write(content)
            sys.stdout.buffer.flush()
            return
        with writing(path):
            path.write_bytes(content)

    try:
        yield write
    except BaseException:
        if path:
            path.unlink(missing_ok=True)
        raise


def _create(path: Path, source: Path | None) -> None:
    with writing(path):
        if path.exists() and source and path.samefile(source):
            raise DpageError(f"{path}: is the document itself; give --out another name")
        if path.exists() and (path.stat().st_size or not path.is_file()):
            raise DpageError(f"{path}: already exists; give --out another name, or delete it first")
        path.parent.mkdir(parents=True, exist_ok=True)
        # The rewrite of a private document is as private.
        path.touch(source.stat().st_mode & 0o666 | 0o600 if source else 0o666)
