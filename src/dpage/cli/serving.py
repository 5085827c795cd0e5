"""`dpage serve`."""

from typing import Annotated

from typer import Option

from dpage.cli.options import (
    Documents,
    Model,
    Protect,
    ProtectFile,
    ProtectRegex,
    Settings,
    given,
    merged,
    parse_settings,
    protection,
)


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

    flags = given(documents=documents) | protection(protect, protect_file, protect_regex)
    serve(model, host, port, parse_settings(limit, "--limit"), merged(settings, flags))
