"""The commands that measure outputs and speed."""

import json
from collections import Counter
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from dpage.cli.options import Check, Column, Encoding, Keep, Targets, pair_file
from dpage.cli.output import log, print_json
from dpage.errors import DpageError


def score(
    outputs: Annotated[
        Path, Argument(metavar="OUTPUTS", help="Plain text, or from paraphrase --format jsonl.")
    ],
    references: Annotated[str, Option(metavar="PAIRS", help="Each source with its targets.")],
    tokenize: Annotated[str, Option(help="none, or for raw text 13a, intl or char.")] = "none",
    resamples: Annotated[int, Option(min=0, help="Of the bootstrap, for intervals.")] = 0,
    bertscore: Annotated[
        str | None, Option(metavar="MODEL", help="Add BERTScore, as with roberta-large.")
    ] = None,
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
    file = pair_file(
        references, targets, source_column, target_column, encoding, keep, check_columns
    )
    options = {"tokenize": tokenize, "resamples": resamples, "standard": True}
    result = score_file(outputs, read_pairs(file, dropped), bertscore, **options)
    for reason, count in (+dropped).items():
        log.warning("dropped %d of the references: %s", count, reason)
    print_json(result)


def bench(
    only: Annotated[
        list[str] | None, Option(help="training, eole, scoring, workflow, serving or generating.")
    ] = None,
    eole: Annotated[Path | None, Option(metavar="PYTHON", help="A Python that has eole.")] = None,
    small: Annotated[bool, Option("--small", help="A tiny model, to try the command.")] = False,
    check: Annotated[
        bool, Option("--check", help="Time nothing, but try each kind of model against the CPU.")
    ] = False,
) -> None:
    """Measure speed on this device, as ratios within one run, and print JSON."""
    if not check:
        from dpage.bench.suite import run

        print(json.dumps(run(only, eole, small), indent=1))
        return
    if only or eole or small:
        raise DpageError("--check takes no other option")
    from dpage.bench.check import run as run_check

    report = run_check()
    print(json.dumps(report, indent=1))
    if report["faults"]:
        raise DpageError(f"the check failed: {'; '.join(report['faults'])}")
    log.info("the check passed on %s", report["device"])
