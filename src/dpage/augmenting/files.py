"""From a table's file to the augmented one, in three passes: check, rewrite, write."""

import gzip
import json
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
from dpage.augmenting.labels import LabelFilter
from dpage.augmenting.output import check_replaceable, replacing
from dpage.augmenting.progress import Progress, open_progress
from dpage.augmenting.rasa import RasaFile
from dpage.augmenting.table import Example, Table
from dpage.data.pairs import format_by_name
from dpage.errors import DpageError
from dpage.files import checksum

log = logging.getLogger(__name__)

SAVE_EVERY = 2.0  # seconds
DIGITS = 12  # of a checksum, in the settings that a resumed run must match


class FileAugmentation:
    """A table and where its augmented copy goes. Making one checks both, with no model yet."""

    def __init__(
        self,
        path: Path,
        out: Path,
        column: str | None,
        label: str | None = None,
        encoding: str = "utf-8",
        overwrite: bool = False,
    ) -> None:
        self.path, self.out, self.label, self.encoding = path, out.resolve(), label, encoding
        self.progress_file = self.out.with_name(f".{self.out.name}.progress")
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
        self.overwrite = overwrite
        if not overwrite:
            check_replaceable(self.out)
        self.gzipped = out.suffix.lower() == ".gz"
        self.table = _table(path, column, label, encoding)
        self.settings = {"table": self.checksum[:DIGITS], "column": column, "label": label}
        self.settings |= {"encoding": encoding}

    def run(self, augmenter: Augmenter, model: str, restart: bool = False) -> None:
        """`model` is a checksum of the augmenter's model, so that no run resumes with another."""
        settings: dict[str, Any] = self.settings | augmenter.options
        settings |= {"model": model[:DIGITS], "n": augmenter.n, "patterns": augmenter.patterns}
        self.out.parent.mkdir(parents=True, exist_ok=True)
        with open_progress(self.progress_file) as progress:
            state = (None if restart else self._resumed(progress, settings)) or self._new(
                progress, settings
            )
            augmenter.counts, augmenter.can_hold = Counter(state["counts"]), self._can_hold
            if self.label is not None:
                augmenter.label_filter = LabelFilter(self.table.examples())
            self._rewrite(augmenter, progress, state)
            self._write(progress)
        log.info("%s: %d rows, and %d new ones", self.out.name, state["rows"], state["added"])
        for reason, count in (+augmenter.counts).most_common():
            log.info("  %s: %d", reason, count)

    def _resumed(self, progress: Progress, settings: dict[str, Any]) -> dict[str, Any] | None:
        if state := progress.state():
            if changed := _differences(state["facts"], settings):
                raise DpageError(
                    f"{self.out}: a run that stopped after {state['done']:,} rows differs from "
                    f"this one ({', '.join(changed)}); repeat its command, or add --restart"
                )
            log.info("resuming after row %d of %d", state["done"], state["rows"])
        return state

    def _new(self, progress: Progress, settings: dict[str, Any]) -> dict[str, Any]:
        """Read the whole table first, so that a bad row shows at once and no rewrite is a copy."""
        progress.clear()
        rows = 0
        for example in tqdm(self.table.examples(), "reading", delay=2, leave=False, disable=None):
            progress.add(text_key(example.text))
            rows = example.row
        return {"facts": settings, "rows": rows, "done": 0, "added": 0, "counts": {}}

    def _rewrite(self, augmenter: Augmenter, progress: Progress, state: dict[str, Any]) -> None:
        rest: Iterator[Example] = islice(self.table.examples(), state["done"], None)
        pause = 0.1 if sys.stderr.isatty() else 30  # seconds: a log needs few lines
        shown: dict[str, Any] = {"unit": " rows", "mininterval": pause, "maxinterval": 60}
        saved = monotonic()
        with tqdm(desc="rewriting", total=state["rows"], initial=state["done"], **shown) as bar:
            for done, rewrites in augmenter.batches(rest, progress):
                progress.extend(rewrites)
                bar.update(done - state["done"])
                state.update(done=done, added=state["added"] + len(rewrites))
                if monotonic() - saved >= SAVE_EVERY or done == state["rows"]:
                    progress.save(state | {"counts": augmenter.counts})
                    saved = monotonic()

    def _write(self, progress: Progress) -> None:
        opener = gzip.open if self.gzipped else open
        with replacing(self.out, self.overwrite) as partial:
            with opener(partial, "wt", encoding=self.encoding, newline="") as file:
                file.writelines(self.table.augmented(progress.rewrites_of))
            if checksum(self.path) != self.checksum:
                raise DpageError(
                    f"{self.path}: it changed during the run; put it back, or add --restart"
                )

    def _can_hold(self, text: str) -> bool:
        try:
            text.encode(self.encoding)
        except UnicodeEncodeError:
            return False
        return "\0" not in text and self.table.can_hold(text)


def _format(path: Path) -> str:
    if path.name.lower().removesuffix(".gz").endswith((".yml", ".yaml")):
        return "yml"
    kind = format_by_name(path.name)
    return "jsonl" if kind == "json" else kind


def _table(path: Path, column: str | None, label: str | None, encoding: str) -> Table:
    kind = _format(path)
    if kind == "yml":
        if label not in (None, "intent"):
            raise DpageError(f"{path}: the label of Rasa's examples is `intent`, not {label!r}")
        if column is not None:
            log.warning("dpage: warning: --column has no effect: Rasa's files have no columns")
        return RasaFile(path, encoding)
    if column is None:
        raise DpageError(f"{path}: name the column of text to reword with --column")
    if label == column:
        raise DpageError(f"--column and --label both name {column!r}")
    if kind == "jsonl":
        return JsonLines(path, column, label, encoding)
    return Delimited(path, kind == "csv", column, label, encoding)


def _differences(before: dict[str, Any], after: dict[str, Any]) -> list[str]:
    """Each setting that differs, as `n 2 -> 3`. They are compared as stored, in JSON."""
    both = (
        (key, json.dumps(before.get(key)), json.dumps(after.get(key))) for key in after | before
    )
    return [f"{key} {old} -> {new}" for key, old, new in both if old != new]
