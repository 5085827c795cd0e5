"""For `dpage paraphrase`: where its texts come from, and what it has to say when they end."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple, Self

from dpage.errors import DpageError
from dpage.rewriting.line_reader import LineReader
from dpage.rewriting.rewrites import Rewrites


class Input(NamedTuple):
    texts: Iterable[str]
    options: dict[str, Any]  # what `Paraphraser.stream` is to know of them

    @classmethod
    def of(cls, file: Path | None, texts: list[str] | None, encoding: str) -> Self:
        if texts and file:
            raise DpageError(f"give either --text or a file, not both --text and {file}")
        if texts:
            return cls(texts, {"name": "--text"})
        file = None if file == Path("-") else file
        if file and not os.path.exists(file):  # noqa: PTH110, as Path's raises for a long text
            raise DpageError(f"{file}: no such file; to rewrite a text, put --text before it")
        lines, name = LineReader(file, encoding), str(file or "standard input")
        return cls(lines, {"name": name, "ready": lines.ready, "one_file": True})


class FlagCounts:
    def __init__(self) -> None:
        self.repeats = self.faults = 0

    def count(self, result: Rewrites) -> None:
        self.repeats += sum(result.repeated)
        self.faults += sum(map(bool, result.faults))

    def warnings(self) -> Iterator[str]:
        if self.repeats:
            yield f"{self.repeats} outputs repeat another or the source, and are flagged"
        if self.faults:
            yield f"{self.faults} outputs have a fault that could not be mended, and are flagged"
