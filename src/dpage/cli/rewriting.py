"""The commands that reword text with a model."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from dpage.cli.options import (
    Documents,
    Encoding,
    Format,
    Model,
    Protect,
    ProtectFile,
    ProtectRegex,
    Settings,
    Style,
    given,
    listed_patterns,
    merged,
    nothing_to_decode,
    protection,
)
from dpage.cli.output import print_json, warn
from dpage.config.base import checked
from dpage.config.rewriting import FOR_USERS, Rewriting
from dpage.data.lines import read_lines
from dpage.errors import DpageError

MinMeaning = Annotated[
    float | None, Option(metavar="X", help="The meaning check's least score; 0 turns it off.")
]


def paraphrase(
    model: Model,
    file: Annotated[Path | None, Argument(help="One text a line; else standard input.")] = None,
    text: Annotated[
        list[str] | None, Option("--text", metavar="TEXT", help="In place of a file; repeatable.")
    ] = None,
    style: Style = Format.text,
    patterns: Annotated[
        str | None, Option(metavar="1,3", help="Only these, by number or name.")
    ] = None,
    beam: Annotated[int | None, Option(help="The widest beam; 5 by default.")] = None,
    distinct: Annotated[
        bool | None, Option(help="Differ from each other and from the source; yes by default.")
    ] = None,
    min_meaning: MinMeaning = None,
    protect: Protect = None,
    protect_file: ProtectFile = None,
    protect_regex: ProtectRegex = None,
    documents: Documents = None,
    scores: Annotated[bool, Option("--scores", help="Add log-probabilities.")] = False,
    settings: Settings = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Rewrite each line once with each pattern."""
    flags = given(beam=beam, distinct=distinct, min_meaning=min_meaning, documents=documents)
    options = merged(settings, flags | protection(protect, protect_file, protect_regex))
    asked = checked(Rewriting, FOR_USERS | options, "decoding")
    from dpage.api import load
    from dpage.rewriting.command import FlagCounts, Input
    from dpage.rewriting.no_effect import UnmatchedTerms
    from dpage.rewriting.printing import readable_rewrites

    source, chosen = Input.of(file, text, encoding), listed_patterns(patterns)
    if text:
        nothing_to_decode(encoding)
    loaded, tally, unseen = load(model), FlagCounts(), UnmatchedTerms(asked, protect or [])
    for result in loaded.stream(source.texts, chosen, **source.options, **options):
        tally.count(result)
        unseen.see([result.source])
        if style is Format.jsonl:
            print_json(loaded.record(result, scores))
        else:
            print(readable_rewrites(result, loaded.numbers(chosen), loaded.names, scores))
    warn(*tally.warnings(), *unseen.warnings())


def rewrite(
    model: Model,
    file: Annotated[
        Path, Argument(metavar="FILE", help="Markdown or plain text; - is standard input.")
    ],
    out: Annotated[
        Path | None, Option(metavar="FILE", help="A new file; else the result is printed.")
    ] = None,
    pattern: Annotated[str, Option(metavar="P", help="By number or name.")] = "1",
    min_meaning: MinMeaning = None,
    protect: Protect = None,
    protect_file: ProtectFile = None,
    protect_regex: ProtectRegex = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Reword the prose of a whole document, and keep all the rest as it is."""
    options = given(min_meaning=min_meaning) | protection(protect, protect_file, protect_regex)
    asked = checked(Rewriting, FOR_USERS | options, "decoding")
    chosen = listed_patterns(pattern)
    if not chosen or len(chosen) > 1:
        raise DpageError(f"--pattern takes one pattern, not {pattern}")
    from dpage.api import load
    from dpage.rewriting.document_file import output, rewritten
    from dpage.rewriting.no_effect import UnmatchedTerms

    source = None if file == Path("-") else file
    text = "".join(read_lines(source, encoding, any_length=True, raw=True))
    unmatched = UnmatchedTerms(asked, protect or [])
    unmatched.see([text])
    with output(out, source, encoding) as write:
        warn(*unmatched.warnings())
        request = load(model).request(chosen, **options)
        write(rewritten(text, request, str(source or "standard input")))
