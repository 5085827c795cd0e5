"""The `dpage` command. Each command imports what it needs, so that none waits for another's."""

import atexit
import gc
import io
import json
import logging
import os
import re
import signal
import sys
from collections import Counter
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer
from tqdm.contrib.logging import logging_redirect_tqdm
from typer import Argument, Option

from dpage.config.base import checked
from dpage.config.corpus import PairFile
from dpage.config.rewriting import FOR_USERS, Rewriting
from dpage.data.lines import read_lines
from dpage.errors import DpageError

log = logging.getLogger("dpage")

# All that torch and CTranslate2 tell of it, on a GPU or a CPU.
OUT_OF_MEMORY = re.compile(r"(?i)(out of|(can't|cannot|failed to) allocate|not enough) memory")

app = typer.Typer(
    help="Train, study and use a diverse paraphraser.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


class Format(StrEnum):
    text = "text"
    jsonl = "jsonl"


Model = Annotated[Path, Argument(metavar="MODEL", help="english, or a model's folder.")]
Settings = Annotated[
    list[str] | None, Option("--set", metavar="KEY=VALUE", help="A setting; may be repeated.")
]
Targets = Annotated[
    str | None, Option(metavar="FILE", help="The targets, if the pairs are two parallel files.")
]
Column = Annotated[str, Option(metavar="NAME", help="The column's name in the header.")]
Keep = Annotated[
    list[str] | None, Option(metavar="COLUMN=VALUE", help="Use only such rows; also >= and <=.")
]
Check = Annotated[bool, Option(help="Refuse a column that looks like labels or ids.")]
Encoding = Annotated[str, Option(metavar="NAME", help="The text's encoding.")]
Overrides = Annotated[
    list[str] | None,
    Option("--config", metavar="KEY=VALUE", help="Replaces a value of params.yaml; repeatable."),
]
Style = Annotated[Format, Option("--format", help="For people, or one JSON object a line.")]
Protect = Annotated[
    list[str] | None, Option(metavar="TERM", help="Kept exactly in every rewrite; repeatable.")
]
ProtectFile = Annotated[Path | None, Option(metavar="FILE", help="Such terms, one a line.")]
ProtectRegex = Annotated[
    list[str] | None, Option(metavar="RE", help="Its matches are kept exactly; repeatable.")
]
Documents = Annotated[
    bool | None, Option(help="Go sentence by sentence, as a pretrained model does by default.")
]


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"dpage {version('dpage')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    pass


@app.command()
def train(
    pairs: Annotated[str, Argument(metavar="PAIRS", help=".tsv, .csv or .json(l), maybe .gz.")],
    out: Annotated[Path, Option(metavar="MODEL", help="The folder to train into.")],
    patterns: Annotated[int | None, Option(metavar="K", help="How many; 4 by default.")] = None,
    base: Annotated[
        str | None,
        Option("--from", metavar="NAME", help="english, or a BART or T5 by hub name or folder."),
    ] = None,
    minutes: Annotated[float | None, Option(metavar="N", help="Train for about so long.")] = None,
    settings: Settings = None,
    targets: Targets = None,
    source_column: Column = "source",
    target_column: Column = "target",
    keep: Keep = None,
    check_columns: Check = True,
    encoding: Encoding = "utf-8",
    overwrite: Annotated[bool, Option("--overwrite", help="Replace another model.")] = False,
) -> None:
    """Train on pairs of texts. The same command resumes a run that was stopped."""
    file = _pair_file(pairs, targets, source_column, target_column, encoding, keep, check_columns)
    given = _merged(settings, _given(patterns=patterns, base=base, minutes=minutes))
    from dpage.describe import held_out_summary
    from dpage.training.from_file import train_on_file

    train_on_file(file, out, given, overwrite)
    if _leads():
        print(held_out_summary(out))


@app.command()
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
    beam: Annotated[int | None, Option(help="The beam's width; 5 by default.")] = None,
    distinct: Annotated[
        bool | None, Option(help="Differ from each other and from the source; yes by default.")
    ] = None,
    min_meaning: Annotated[
        float | None, Option(metavar="X", help="The meaning check's least score; 0 turns it off.")
    ] = None,
    protect: Protect = None,
    protect_file: ProtectFile = None,
    protect_regex: ProtectRegex = None,
    documents: Documents = None,
    scores: Annotated[bool, Option("--scores", help="Add log-probabilities.")] = False,
    settings: Settings = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Rewrite each line once with each pattern."""
    flags = _given(beam=beam, distinct=distinct, min_meaning=min_meaning, documents=documents)
    options = _merged(settings, flags | _protection(protect, protect_file, protect_regex))
    checked(Rewriting, FOR_USERS | options, "decoding")
    from dpage.api import load
    from dpage.rewriting.command import Input, Tally
    from dpage.rewriting.printing import readable_rewrites

    source, chosen = Input.of(file, text, encoding), _patterns(patterns)
    loaded, tally = load(model), Tally(protect or [], protect_regex or [])
    for result in loaded.stream(source.texts, chosen, **source.options, **options):
        tally.count(result)
        if style is Format.jsonl:
            _print_json(loaded.record(result, scores))
        else:
            print(readable_rewrites(result, loaded.numbers(chosen), loaded.names, scores))
    for warning in tally.warnings():
        log.warning("dpage: warning: %s", warning)


@app.command()
def augment(
    model: Model,
    table: Annotated[Path, Argument(metavar="TABLE", help=".csv, .tsv or .jsonl, maybe .gz.")],
    column: Annotated[str, Option(metavar="NAME", help="The column of text to reword.")],
    out: Annotated[Path, Option(metavar="FILE", help="The new table, in the same format.")],
    n: Annotated[
        int | None, Option("-n", min=1, metavar="N", help="At most so many new rows for each.")
    ] = None,
    label: Annotated[
        str | None, Option(metavar="COLUMN", help="Drop rewrites nearer to another label.")
    ] = None,
    patterns: Annotated[str | None, Option(metavar="1,3", help="Only these.")] = None,
    beam: Annotated[int | None, Option(help="The beam's width; 5 by default.")] = None,
    min_meaning: Annotated[float | None, Option(metavar="X", help="As for paraphrase.")] = None,
    protect: Protect = None,
    protect_file: ProtectFile = None,
    protect_regex: ProtectRegex = None,
    documents: Documents = None,
    settings: Settings = None,
    encoding: Encoding = "utf-8",
    restart: Annotated[bool, Option("--restart", help="Discard a stopped run.")] = False,
) -> None:
    """Add reworded rows to a table. The same command resumes a run that was stopped."""
    from dpage.augmenting.command import augment_file
    from dpage.augmenting.files import Job

    flags = _given(beam=beam, min_meaning=min_meaning, documents=documents)
    options = _merged(settings, flags | _protection(protect, protect_file, protect_regex))
    job = Job(table, out, column, label, encoding)
    augment_file(model, job, n, _patterns(patterns), options, restart)


@app.command()
def serve(
    model: Model,
    port: Annotated[int, Option(min=0, max=65535, metavar="P", help="0 takes a free one.")] = 8000,
    host: Annotated[str, Option(metavar="ADDRESS", help="Where to listen.")] = "127.0.0.1",
    limit: Annotated[
        list[str] | None, Option(metavar="KEY=N", help="body, texts, characters or queue.")
    ] = None,
    protect: Protect = None,
    protect_file: ProtectFile = None,
    protect_regex: ProtectRegex = None,
    documents: Documents = None,
    settings: Settings = None,
) -> None:
    """Answer POST /paraphrase over HTTP, with a page at / to try it on."""
    from dpage.serving.command import serve

    flags = _given(documents=documents) | _protection(protect, protect_file, protect_regex)
    serve(model, host, port, _parse(limit), _merged(settings, flags))


@app.command()
def score(
    outputs: Annotated[Path, Argument(metavar="OUTPUTS", help="From paraphrase --format jsonl.")],
    references: Annotated[str, Option(metavar="PAIRS", help="Each source with its targets.")],
    tokenize: Annotated[str, Option(help="none, or for raw text 13a, intl or char.")] = "none",
    resamples: Annotated[int, Option(min=0, help="Of the bootstrap, for intervals.")] = 0,
    targets: Targets = None,
    source_column: Column = "source",
    target_column: Column = "target",
    keep: Keep = None,
    check_columns: Check = True,
    encoding: Encoding = "utf-8",
) -> None:
    """Print the outputs' fidelity and diversity as one JSON object."""
    from dpage.data.pairs import read_pairs
    from dpage.metrics.outputs import score_file

    dropped: Counter[str] = Counter()
    file = _pair_file(
        references, targets, source_column, target_column, encoding, keep, check_columns
    )
    result = score_file(outputs, read_pairs(file, dropped), tokenize=tokenize, resamples=resamples)
    for reason, count in (+dropped).items():
        log.warning("dropped %d of the references: %s", count, reason)
    _print_json(result)


@app.command()
def inspect(
    model: Model,
    file: Annotated[Path | None, Argument(help="Texts to try, in place of its own.")] = None,
    style: Style = Format.text,
    encoding: Encoding = "utf-8",
) -> None:
    """Show each pattern's share, change of length, favoured words and examples."""
    from dpage.describe import pattern_facts, readable

    patterns = pattern_facts(model, list(read_lines(file, encoding)) if file else None)
    if style is Format.text:
        print(*map(readable, patterns), sep="\n\n")
        return
    for facts in patterns:
        _print_json(facts)


@app.command()
def export(model: Model, out: Annotated[Path, Argument(metavar="DIR")]) -> None:
    """Write a fine-tuned model as a plain Hugging Face folder."""
    from dpage import exporting

    exporting.export(model, out)


@app.command()
def init(
    folder: Annotated[Path, Argument(metavar="DIR")],
    upgrade: Annotated[bool, Option("--upgrade", help="Renew all but params.yaml.")] = False,
) -> None:
    """Lay the paper's workflow out in a folder."""
    from dpage.study.scaffold import lay_out

    print(lay_out(folder, upgrade))


@app.command()
def bench(
    only: Annotated[
        list[str] | None, Option(help="training, eole, scoring, serving or generating.")
    ] = None,
    eole: Annotated[Path | None, Option(metavar="PYTHON", help="A Python that has eole.")] = None,
    small: Annotated[bool, Option("--small", help="A tiny model, to try the command.")] = False,
) -> None:
    """Measure speed on this device, as ratios within one run, and print JSON."""
    from dpage.bench.suite import run

    print(json.dumps(run(only, eole, small), indent=1))


@app.command()
def plan(
    targets: Annotated[list[str] | None, Argument(help="Every target by default.")] = None,
    config: Overrides = None,
    brief: Annotated[bool, Option("--brief", help="Only what will run, and why.")] = False,
) -> None:
    """Show each job's settings and their sources, what will run, and what prune would delete."""
    from dpage.study.explain import explain
    from dpage.study.no_effect import no_effect
    from dpage.study.params import parse_overrides
    from dpage.study.plan import load_plan

    planned = load_plan(parse_overrides(config))
    print(*explain(planned, targets, brief), sep="\n")
    for warning in no_effect(planned):
        log.warning("dpage: warning: %s", warning)


@app.command()
def job(spec: Annotated[Path, Argument(help="A file of scratch/jobs/.")]) -> None:
    """Run one job of the workflow. Every Snakemake rule calls this."""
    from dpage.study.run import run_job

    run_job(spec)


@app.command(hidden=True)
def prune(config: Overrides = None) -> None:
    """Delete the jobs that no preset names. `snakemake prune` calls this."""
    from dpage.study import prune
    from dpage.study.params import parse_overrides
    from dpage.study.plan import load_plan

    prune.prune(load_plan(parse_overrides(config)))


@app.command(hidden=True)
def snapshot(phase: Annotated[str, Argument(help="prepare, train or evaluate.")]) -> None:
    """Copy a phase's finished jobs into the folder that DVC versions. dvc.yaml calls this."""
    from dpage.study.plan import load_plan
    from dpage.study.snapshot import take_snapshot

    take_snapshot(load_plan({}), phase)


def _pair_file(
    path: str, targets: str | None, source: str, target: str, encoding: str, keep: Keep, check: bool
) -> PairFile:
    columns = {"source_column": source, "target_column": target}
    values: dict[str, Any] = {"path": path, "target_path": targets, "encoding": encoding}
    values |= {"keep": keep, "check_columns": check}
    return checked(PairFile, values | columns, path)


def _parse(settings: list[str] | None) -> dict[str, Any]:
    """Values stay strings, for the settings' own types to read."""
    parsed: dict[str, Any] = {}
    for setting in settings or []:
        key, equals, value = setting.partition("=")
        if not equals:
            raise DpageError(f"--set takes KEY=VALUE, not {setting!r}")
        parsed[key] = None if value.lower() in ("null", "none") else value
    return parsed


def _merged(settings: list[str] | None, flags: dict[str, Any]) -> dict[str, Any]:
    parsed = _parse(settings)
    for key in sorted(parsed.keys() & flags.keys()):
        log.warning("dpage: warning: --set %s has no effect: its own flag is given too", key)
    return parsed | flags


def _protection(terms: Protect, file: ProtectFile, expressions: ProtectRegex) -> dict[str, Any]:
    """The three flags as the options of a paraphraser."""
    listed = list(filter(str.strip, read_lines(file))) if file else []
    if file and not listed:
        log.warning("dpage: warning: %s has no effect: it holds no term", file)
    return _given(protect=[*(terms or []), *listed] or None, protect_regex=expressions or None)


def _patterns(listed: str | None) -> list[int | str] | None:
    if listed is None:
        return None
    return [int(part) if part.isdecimal() else part for part in map(str.strip, listed.split(","))]


def _given(**options: object) -> dict[str, Any]:
    return {key: value for key, value in options.items() if value is not None}


def _print_json(value: object) -> None:
    text = json.dumps(value, ensure_ascii=False)
    # JSON allows these three bare, but many readers would take them for the end of a line.
    print(text.translate({c: f"\\u{c:04x}" for c in (0x85, 0x2028, 0x2029)}))


def _leads() -> bool:
    return os.environ.get("RANK", "0") == "0"


def main() -> None:
    # Importing torch makes a million lasting objects; sweeping them costs a second of every start.
    gc.set_threshold(1_000_000)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", line_buffering=True)
    log.addHandler(logging.StreamHandler())
    log.setLevel(logging.INFO if _leads() else logging.ERROR)
    log.propagate = False
    try:
        with logging_redirect_tqdm([log]):
            app(prog_name="dpage")
    except SystemExit as end:
        if end.code == 128 + signal.SIGINT:
            log.error("dpage: interrupted; the same command goes on from any checkpoint")
        if isinstance(end.__context__, BrokenPipeError):  # which typer would pass over in silence
            _end_on(end.__context__)
        raise
    except DpageError as error:
        sys.exit(f"dpage: {error}")
    except OSError as error:
        _end_on(error)
    except (MemoryError, RuntimeError) as error:
        if isinstance(error, RuntimeError) and not OUT_OF_MEMORY.search(str(error)):
            raise
        sys.exit("dpage: out of memory; try a smaller batch, beam or model, or fewer patterns")
    except ModuleNotFoundError as error:
        sys.exit(f"dpage: {error.name} is not installed; it comes with dpage's extra [workflow]")


def _end_on(error: OSError) -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or exiting would flush again
    sys.exit(f"dpage: {error.filename or 'writing'}: {error.strerror or error}")
