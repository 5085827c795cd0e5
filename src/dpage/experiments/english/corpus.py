"""The files of workflow/english, from which the ready model is made and on which it is tried."""

from collections.abc import Iterator
from pathlib import Path

from dpage.data.lines import read_lines
from dpage.errors import DpageError
from dpage.text.words import wording

USABLE = "usable"  # the one label of rubric.md that is no fault
REVERSED = "reversed"
TEST, TEMPTING, SPANS, PROSE = "test.tsv", "tempting.tsv", "spans.tsv", "prose.tsv"
CORRECTIONS, LABELLED = "corrections.tsv", "labelled.tsv"
HELD_OUT = ("development.tsv", TEST, TEMPTING)


def rows(path: Path) -> Iterator[list[str]]:
    """The cells of each line below the header."""
    lines = read_lines(path)
    width = len(next(lines, "").split("\t"))
    for number, line in enumerate(lines, 2):
        if len(cells := line.split("\t")) != width:
            raise DpageError(
                f"{path}, line {number}: {len(cells)} cells, but the header has {width}"
            )
        yield cells


def held_out(folder: Path) -> set[tuple[str, ...]]:
    """The wordings of the texts that the model will be tried on."""
    return {wording(text) for name in HELD_OUT for _, text in rows(folder / name)}


def written(folder: Path) -> list[list[str]]:
    """Each source followed by its rewrites, less any row with a text that the model is tried on."""
    spared = held_out(folder)
    every = (row for path in sorted(folder.glob("written/*.tsv")) for row in rows(path))
    return [row for row in every if spared.isdisjoint(map(wording, row))]


def write_pairs(folder: Path, path: Path) -> None:
    """With no trace of the column that a rewrite stood in: training has to find the patterns."""
    pairs = (f"{source}\t{target}\n" for source, *targets in written(folder) for target in targets)
    path.write_text("".join(pairs), "utf-8")
