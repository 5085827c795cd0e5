"""From a table's file to the augmented one, in three passes: check, rewrite, write."""

import gzip
import logging
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from time import monotonic
from typing import Any

from tqdm import tqdm

from dpage.augmenting.augmenter import Augmenter, text_key
from dpage.augmenting.delimited import Delimited
from dpage.augmenting.json_lines import JsonLines
from dpage.augmenting.labels import Neighbours
from dpage.augmenting.ledger import Ledger, open_ledger
from dpage.augmenting.table import Example, Table
from dpage.data.pairs import format_by_name
from dpage.errors import DpageError
from dpage.experiments.manifests import DIGITS, differences
from dpage.files import atomic, checksum

log = logging.getLogger(__name__)

SAVE_EVERY = 2.0  # seconds


class Job:
    """A table and where its augmented copy goes. Making one checks both, with no model yet."""

    def __init__(
        self, path: Path, out: Path, column: str, label: str | None = None, encoding: str = "utf-8"
    ) -> None:
        self.path, self.out, self.label, self.encoding = path, out.resolve(), label, encoding
        self.work = self.out.with_name(f".{self.out.name}.progress")
        if path.exists() and not (path.is_file() or path.is_dir()):
            raise DpageError(f"{path}: a table is read more than once, so it must be a file")
        self.checksum = checksum(path)
        if self.out.exists() and self.out.samefile(path):
            raise DpageError(f"{out}: it is the table itself; give --out another name")
        if out.exists() and not out.is_file():
            raise DpageError(f"{out}: not a file; give --out a file's name")
        kind = _format(path)
        if out.suffix and _format(out) != kind:
            raise DpageError(f"{out}: the output has the table's format, so name it .{kind}")
        if label == column:
            raise DpageError(f"--column and --label both name {column!r}")
        self.packed = out.suffix.lower() == ".gz"
        self.table: Table = (
            JsonLines(path, column, label, encoding)
            if kind == "jsonl"
            else Delimited(path, kind == "csv", column, label, encoding)
        )
        self.facts = {"table": self.checksum[:DIGITS], "column": column, "label": label}
        self.facts |= {"encoding": encoding}

    def run(self, augmenter: Augmenter, model: str, restart: bool = False) -> None:
        """`model` tells the augmenter's model from any other, so that no run resumes with two."""
        facts: dict[str, Any] = self.facts | augmenter.options
        facts |= {"model": model, "n": augmenter.n, "patterns": augmenter.patterns}
        self.out.parent.mkdir(parents=True, exist_ok=True)
        with open_ledger(self.work) as ledger:
            state = (None if restart else self._resumed(ledger, facts)) or self._new(ledger, facts)
            augmenter.counts, augmenter.fits = Counter(state["counts"]), self._fits
            if self.label is not None:
                augmenter.neighbours = Neighbours(self.table.examples())
            self._rewrite(augmenter, ledger, state)
            self._write(ledger)
        log.info("%s: %d rows, and %d new ones", self.out.name, state["rows"], state["added"])
        for reason, count in (+augmenter.counts).most_common():
            log.info("  %s: %d", reason, count)

    def _resumed(self, ledger: Ledger, facts: dict[str, Any]) -> dict[str, Any] | None:
        if state := ledger.state():
            if changed := differences(state["facts"], facts):
                raise DpageError(
                    f"{self.out}: a run that stopped after {state['done']:,} rows differs from "
                    f"this one ({', '.join(changed)}); repeat its command, or add --restart"
                )
            log.info("resuming after row %d of %d", state["done"], state["rows"])
        return state

    def _new(self, ledger: Ledger, facts: dict[str, Any]) -> dict[str, Any]:
        """Read it all first: a bad row shows at once, and no rewrite copies a later row."""
        ledger.clear()
        rows = 0
        for example in tqdm(self.table.examples(), "reading", delay=2, leave=False, disable=None):
            ledger.add(text_key(example.text))
            rows = example.row
        return {"facts": facts, "rows": rows, "done": 0, "added": 0, "counts": {}}

    def _rewrite(self, augmenter: Augmenter, ledger: Ledger, state: dict[str, Any]) -> None:
        rest: Iterator[Example] = islice(self.table.examples(), state["done"], None)
        pause = 0.1 if sys.stderr.isatty() else 30  # seconds: a log needs few lines
        shown: dict[str, Any] = {"unit": " rows", "mininterval": pause, "maxinterval": 60}
        saved = monotonic()
        with tqdm(desc="rewriting", total=state["rows"], initial=state["done"], **shown) as bar:
            for done, rewrites in augmenter.batches(rest, ledger):
                ledger.extend(rewrites)
                bar.update(done - state["done"])
                state.update(done=done, added=state["added"] + len(rewrites))
                if monotonic() - saved >= SAVE_EVERY or done == state["rows"]:
                    ledger.save(state | {"counts": augmenter.counts})
                    saved = monotonic()

    def _write(self, ledger: Ledger) -> None:
        opener = gzip.open if self.packed else open
        with atomic(self.out) as partial:
            with opener(partial, "wt", encoding=self.encoding, newline="") as file:
                file.writelines(self.table.augmented(ledger))
            if checksum(self.path) != self.checksum:
                raise DpageError(
                    f"{self.path}: it changed during the run; put it back, or add --restart"
                )

    def _fits(self, text: str) -> bool:
        try:
            text.encode(self.encoding)
        except UnicodeEncodeError:
            return False
        return "\0" not in text and self.table.can_hold(text)


def _format(path: Path) -> str:
    kind = format_by_name(path.name)
    return "jsonl" if kind == "json" else kind
