"""The `dpage` command. Each command imports what it needs, so that none waits for another's."""

from collections.abc import Callable
from typing import Annotated

import typer
from typer import Option

from dpage.cli.augmenting import augment
from dpage.cli.measuring import bench, score
from dpage.cli.models import export, inspect, train
from dpage.cli.process import run
from dpage.cli.rewriting import paraphrase, rewrite
from dpage.cli.serving import serve
from dpage.cli.study import gather, init, job, plan, prune, publish, snapshot

app = typer.Typer(
    help="Train, study and use a diverse paraphraser.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
COMMANDS: list[Callable[..., None]] = [
    train,
    paraphrase,
    rewrite,
    augment,
    serve,
    score,
    inspect,
    export,
    bench,
]
COMMANDS += [init, plan, prune]
for command in COMMANDS:
    app.command()(command)
app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})(job)
for only_for_rules in (gather, publish, snapshot):
    app.command(hidden=True)(only_for_rules)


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
