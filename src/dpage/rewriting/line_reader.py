"""Lines that may come slowly, as through a pipe, with a way to ask whether another has come."""

import io
import os
import stat
import sys
from collections.abc import Iterator
from pathlib import Path
from queue import Empty, Queue
from threading import Thread
from typing import IO, cast

from dpage.data.lines import decode_lines, read_lines

AHEAD = 1024  # lines read before they are needed
PAUSE = 0.05  # seconds without a line, after which the writer is taken to wait for its answers


class LineReader:
    """The lines of a file, or of standard input for None."""

    def __init__(self, path: Path | None, encoding: str) -> None:
        self._lines = read_lines(path, encoding)
        self._at_hand = path.is_file() if path else _stdin_is_a_file()
        if not path and not self._at_hand:
            # Unbuffered, since Python aborts at exit if a thread still holds the buffer's lock.
            raw = cast(IO[bytes], open(sys.stdin.fileno(), "rb", 0, closefd=False))  # noqa: SIM115
            self._lines = decode_lines(raw, "standard input", encoding)
        self._queue: Queue[str | Exception | None] = Queue(AHEAD)  # None is the end
        self._next: list[str | Exception | None] = []

    def __iter__(self) -> Iterator[str]:
        if self._at_hand:
            yield from self._lines
            return
        Thread(target=self._read, daemon=True).start()
        while (line := self._next.pop() if self._next else self._queue.get()) is not None:
            if isinstance(line, Exception):
                raise line
            yield line

    def ready(self) -> bool:
        """Whether the next line, or the end, can be had without waiting."""
        if not self._at_hand and not self._next:
            try:
                self._next.append(self._queue.get(timeout=PAUSE))
            except Empty:
                return False
        return True

    def _read(self) -> None:
        try:
            for line in self._lines:
                self._queue.put(line)
            self._queue.put(None)
        except Exception as error:  # raised again by the thread that iterates
            self._queue.put(error)


def _stdin_is_a_file() -> bool:
    """`seekable()` would not tell, since on Windows it is true of a pipe too."""
    try:
        return stat.S_ISREG(os.fstat(sys.stdin.fileno()).st_mode)
    except io.UnsupportedOperation:  # a stream in memory, which never makes its reader wait
        return True
