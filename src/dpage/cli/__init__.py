"""The `dpage` command. Each command imports what it needs, so that none waits for another's."""

from typing import Annotated

import typer
from typer import Option

from dpage.cli.measuring import bench, score
from dpage.cli.models import export, inspect, train
from dpage.cli.options import Column, Encoding, Format, Model, Settings, Style, Targets
from dpage.cli.output import log
from dpage.cli.process import run
from dpage.cli.rewriting import augment, paraphrase, serve
from dpage.cli.study import init, job, plan, prune, snapshot

__all__ = ["Column", "Encoding", "Format", "Model", "Settings", "Style", "Targets"]
__all__ += ["app", "bench", "init", "inspect", "job", "log", "main", "paraphrase", "score", "train"]

app = typer.Typer(
    help="Train, study and use a diverse paraphraser.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (train, paraphrase, augment, serve, score, inspect, export, init, bench, plan, job):
    app.command()(command)
for hidden in (prune, snapshot):
    app.command(hidden=True)(hidden)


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


def main() -> None:
    run(app)
