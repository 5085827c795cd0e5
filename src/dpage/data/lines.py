"""Reading text a line at a time: the one place where a user's bytes become text."""

import codecs
import gzip
import io
import sys
import zlib
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import IO

from dpage.errors import DpageError
from dpage.files import reading

MAX_LINE = 100_000  # characters
BOM = "\ufeff"  # the byte-order mark, with which Windows programs start a file

# Python decodes a whole block at a time, so its exception could not name the faulty line. We have
# it write this lone surrogate, which no valid text holds, and look for that in each line.
_UNDECODABLE = "\udcff"
codecs.register_error("dpage-mark", lambda error: (_UNDECODABLE, error.end))


def read_lines(
    path: Path | None, encoding: str | None = None, *, any_length: bool = False, raw: bool = False
) -> Iterator[str]:
    """Yield the lines of a file, or of standard input for None, without their line ends.

    An `encoding` of None means UTF-8, and that messages must not suggest `--encoding`, as the
    command has no such option. `raw` keeps line ends and byte-order marks.
    """
    decode = partial(decode_lines, encoding=encoding, any_length=any_length, raw=raw)
    if path is None:
        yield from decode(sys.stdin.buffer, "standard input")
        return
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    with reading(path), opener(path, "rb") as stream:
        yield from decode(stream, str(path))


def decode_lines(
    stream: IO[bytes] | gzip.GzipFile,
    name: str,
    encoding: str | None = None,
    *,
    any_length: bool = False,
    raw: bool = False,
) -> Iterator[str]:
    """Yield the lines of an open stream, which `name` stands for in messages."""
    try:
        text = io.TextIOWrapper(stream, encoding or "utf-8", errors="dpage-mark", newline="\n")
    except LookupError:
        raise DpageError(f"{name}: unknown encoding {encoding!r}; try utf-8 or cp1252") from None
    number = 0
    # Room for a byte-order mark, CRLF and one character too many.
    readline = partial(text.readline, -1 if any_length else MAX_LINE + 4)
    try:
        for number, line in enumerate(iter(readline, ""), 1):
            if number == 1 and "\r" in line.rstrip("\r\n") and not line.endswith("\n"):
                _check_line(line[:MAX_LINE], f"{name}, line 1", encoding)
                raise DpageError(f"{name}: its lines end in CR alone; save it with LF or CRLF")
            if "\0" in line or _UNDECODABLE in line or (len(line) > MAX_LINE and not any_length):
                _check_line(line, f"{name}, line {number}", encoding)
            yield line if raw else line.rstrip("\r\n").removeprefix(BOM)
    except UnicodeError:
        raise _wrong_encoding(f"{name}, line {number + 1}", encoding) from None
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise DpageError(f"{name}, line {number + 1}: cut-off or damaged gzip ({error})") from None
    finally:
        if not stream.closed:
            text.detach()  # or the wrapper would close a stream that is the caller's


def _check_line(line: str, where: str, encoding: str | None) -> None:
    if "\0" in line:
        remedy = "needs --encoding utf-16" if encoding else "is UTF-16 and should be saved as UTF-8"
        raise DpageError(f"{where}: holds a NUL byte, so the file is binary, or {remedy}")
    if _UNDECODABLE in line:
        raise _wrong_encoding(where, encoding)
    if len(line.removesuffix("\n").removesuffix("\r").removeprefix(BOM)) > MAX_LINE:
        raise DpageError(f"{where}: longer than the limit of {MAX_LINE:,} characters")


def _wrong_encoding(where: str, encoding: str | None) -> DpageError:
    remedy = "name the file's encoding with --encoding" if encoding else "save it as UTF-8"
    return DpageError(f"{where}: not {encoding or 'utf-8'} text; {remedy}")
