"""`dpage augment`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from dpage.cli.options import (
    Documents,
    Encoding,
    Model,
    Protect,
    ProtectFile,
    ProtectRegex,
    Settings,
    given,
    listed_patterns,
    merged,
    protection,
)
from dpage.cli.output import warn
from dpage.config.base import checked
from dpage.config.rewriting import FOR_USERS, Rewriting


def augment(
    model: Model,
    table: Annotated[
        Path, Argument(metavar="TABLE", help=".csv, .tsv, .jsonl or Rasa's .yml; maybe .gz.")
    ],
    out: Annotated[Path, Option(metavar="FILE", help="The new table, in the same format.")],
    column: Annotated[
        str | None, Option(metavar="NAME", help="The column of text to reword; not for .yml.")
    ] = None,
    n: Annotated[
        int | None, Option("-n", min=1, metavar="N", help="At most so many new rows for each.")
    ] = None,
    label: Annotated[
        str | None, Option(metavar="COLUMN", help="Drop rewrites nearer to another label.")
    ] = None,
    patterns: Annotated[str | None, Option(metavar="1,3", help="Only these.")] = None,
    beam: Annotated[int | None, Option(help="The widest beam; 5 by default.")] = None,
    min_meaning: Annotated[float | None, Option(metavar="X", help="As for paraphrase.")] = None,
    protect: Protect = None,
    protect_file: ProtectFile = None,
    protect_regex: ProtectRegex = None,
    documents: Documents = None,
    settings: Settings = None,
    encoding: Encoding = "utf-8",
    restart: Annotated[bool, Option("--restart", help="Discard a stopped run.")] = False,
    overwrite: Annotated[
        bool, Option("--overwrite", help="Replace a file that augment did not write.")
    ] = False,
) -> None:
    """Add reworded rows to a table. The same command resumes a run that was stopped."""
    from dpage.augmenting.command import augment_file
    from dpage.augmenting.files import FileAugmentation
    from dpage.rewriting.no_effect import UnmatchedTerms

    flags = given(beam=beam, min_meaning=min_meaning, documents=documents)
    options = merged(settings, flags | protection(protect, protect_file, protect_regex))
    unseen = UnmatchedTerms(checked(Rewriting, FOR_USERS | options, "decoding"), protect or [])
    augmentation = FileAugmentation(table, out, column, label, encoding, overwrite)
    unseen.see(example.text for example in augmentation.table.examples())
    warn(*unseen.warnings())
    augment_file(model, augmentation, n, listed_patterns(patterns), options, restart)
