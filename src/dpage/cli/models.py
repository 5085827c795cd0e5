"""The commands that make a model, show it and hand it on."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from dpage.cli.options import (
    Check,
    Column,
    Encoding,
    Format,
    HeldOut,
    Keep,
    Model,
    Settings,
    Style,
    Targets,
    given,
    merged,
    nothing_to_decode,
    pair_file,
)
from dpage.cli.output import leads, print_json
from dpage.data.lines import read_lines


def train(
    pairs: Annotated[str, Argument(metavar="PAIRS", help=".tsv, .csv or .json(l), maybe .gz.")],
    out: Annotated[Path, Option(metavar="MODEL", help="The folder to train into.")],
    patterns: Annotated[int | None, Option(metavar="K", help="How many; 4 by default.")] = None,
    base: Annotated[
        str | None,
        Option("--from", metavar="NAME", help="english, or a model by hub name or folder."),
    ] = None,
    minutes: Annotated[float | None, Option(metavar="N", help="Train for about so long.")] = None,
    settings: Settings = None,
    valid: HeldOut = None,
    test: HeldOut = None,
    targets: Targets = None,
    source_column: Column = "source",
    target_column: Column = "target",
    keep: Keep = None,
    check_columns: Check = True,
    encoding: Encoding = "utf-8",
    overwrite: Annotated[bool, Option("--overwrite", help="Replace another model.")] = False,
) -> None:
    """Train on pairs of texts. The same command resumes a run that was stopped."""
    file = pair_file(
        pairs, targets, source_column, target_column, encoding, keep, check_columns, valid, test
    )
    options = merged(settings, given(patterns=patterns, base=base, minutes=minutes))
    from dpage.describe import held_out_summary
    from dpage.training.from_file import train_on_file

    train_on_file(file, out, options, overwrite)
    if leads():
        print(held_out_summary(out))


def inspect(
    model: Model,
    file: Annotated[Path | None, Argument(help="Texts to try, in place of its own.")] = None,
    style: Style = Format.text,
    encoding: Encoding = "utf-8",
) -> None:
    """Show each pattern's share, change of length, favoured words and examples."""
    from dpage.describe import pattern_facts, readable

    if not file:
        nothing_to_decode(encoding)
    patterns = pattern_facts(model, list(read_lines(file, encoding)) if file else None)
    if style is Format.text:
        print(*map(readable, patterns), sep="\n\n")
        return
    for facts in patterns:
        print_json(facts)


def export(model: Model, out: Annotated[Path, Argument(metavar="DIR")]) -> None:
    """Copy a model for sharing. A pretrained one becomes a plain Hugging Face folder."""
    from dpage.models import exporting

    exporting.export(model, out)
