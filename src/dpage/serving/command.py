"""`dpage serve`."""

import logging
from contextlib import suppress
from pathlib import Path
from typing import Any

from dpage.config.base import checked
from dpage.config.rewriting import FOR_USERS, Rewriting
from dpage.config.serving import Limits
from dpage.serving import require_extra

log = logging.getLogger(__name__)


def serve(
    model: Path, host: str, port: int, limits: dict[str, Any], defaults: dict[str, Any]
) -> None:
    """Until Ctrl-C or SIGTERM, after which the requests already taken are still answered."""
    require_extra()
    allowed = checked(Limits, limits, "--limit")
    checked(Rewriting, FOR_USERS | defaults, "decoding")
    from dpage.api import load
    from dpage.serving.app import make_app
    from dpage.serving.server import address_of, bound, listening

    with bound(host, port) as listener:  # first, so that a port in use is reported at once
        paraphraser = load(model)
        # A trial, so that defaults which this model cannot take fail now and not in a request.
        paraphraser.paraphrase(["Is the shop open today?"], **defaults)
        server = listening(make_app(paraphraser, allowed, defaults), listener, host)
        # A second Ctrl-C drops open requests, and uvicorn would print a traceback for each.
        logging.getLogger("uvicorn.error").addFilter(lambda _: not server.force_exit)
        with suppress(KeyboardInterrupt):
            log.info("serving %s at http://%s:%d", model, *address_of(listener))
            server.run([listener])
