"""Splits that come with a corpus, as files of their own or in a column named `split`."""

import logging
from array import array
from collections import Counter
from collections.abc import Iterator

import numpy as np

from dpage.config.corpus import CONDITION, PairFile
from dpage.data.columns import Record, bare_name
from dpage.data.pairs import Pair, read_pairs, read_records
from dpage.data.pairs_on_disk import Rows
from dpage.data.split import SPLITS
from dpage.errors import DpageError

log = logging.getLogger(__name__)

_NAMES = {  # what a `split` column may call each
    **dict.fromkeys(["train", "training"], "train"),
    **dict.fromkeys(["valid", "validation", "val", "dev", "development"], "valid"),
    **dict.fromkeys(["test", "testing"], "test"),
}


class GivenSplits:
    """Streams the pairs of all of a corpus's files, and notes which split each belongs to."""

    def __init__(self, file: PairFile, dropped: Counter[str]) -> None:
        self._file, self._dropped = file, dropped
        self._splits = array("b")  # for each pair so far, an index into SPLITS

    def pairs(self) -> Iterator[Pair]:
        own_files = _own_files(self._file)
        # These come first, so that a fault in a small file is found before a long read.
        for name, file in own_files.items():
            for pair in read_pairs(file, self._dropped):
                self._splits.append(SPLITS.index(name))
                yield pair
        # After `--keep split=train`, the user has already said which rows they want.
        by_column = not any(map(_is_about_split, self._file.keep))
        column = None
        for record in read_records(self._file, self._dropped):
            if by_column and not column:
                column = next((n for n in record.others or () if bare_name(n) == "split"), None)
            name = self._split_of(record, column) if column else "train"
            if name in own_files:
                raise DpageError(
                    f"{self._where(record)}: this row belongs to the {name} split, but "
                    f"{own_files[name].path} is given as that split; leave that file out, "
                    "or add --keep split=train"
                )
            self._splits.append(SPLITS.index(name))
            yield record.source, record.target
            by_column = by_column and bool(column)  # the first row shows whether there is one

    def rows(self) -> dict[str, Rows] | None:
        """Once the pairs are read: the rows of each split that has any. None if none is given."""
        splits = np.frombuffer(self._splits, np.int8)
        if not splits.any():
            return None
        if splits.all():
            raise DpageError(f"{self._file.path}: no row has train in the column 'split'")
        found = {name: np.flatnonzero(splits == index) for index, name in enumerate(SPLITS)}
        return {name: rows for name, rows in found.items() if len(rows)}

    def _split_of(self, record: Record, column: str) -> str:
        cell = (record.others or {}).get(column, "")
        if not (name := _NAMES.get(cell.strip().casefold())):
            raise DpageError(
                f"{self._where(record)}: the column {column!r} holds {cell!r:.40}, not train, "
                "valid or test; correct it, or rename the column to have the pairs split anew"
            )
        return name

    def _where(self, record: Record) -> str:
        return f"{self._file.path}, {record.unit} {record.number}"


def _own_files(file: PairFile) -> dict[str, PairFile]:
    """How to read each split that has files of its own: with the training file's options."""
    found = {}
    for name, (path, *targets) in file.held_out_paths().items():
        if targets:  # parallel files have no columns
            common = file.model_dump(include={"encoding", "check_columns"})
            found[name] = PairFile(path=path, target_path=targets, **common)
        else:
            keep = [condition for condition in file.keep if not _is_about_split(condition)]
            found[name] = file.model_copy(update={"path": path, "target_path": None, "keep": keep})
    return found


def _is_about_split(condition: str) -> bool:
    return bare_name(CONDITION.split(condition)[1]) == "split"


def report_overlap(path: str, shared: dict[str, int]) -> None:
    """`shared` is as `split.shared_sources` gives it."""
    for names, count in shared.items():
        if count:
            first, second = names.split("_")
            log.warning(
                f"{path}: the splits overlap: {count:,} of the {second} sources "
                f"{'is' if count == 1 else 'are'} also in {first}; none was removed"
            )
