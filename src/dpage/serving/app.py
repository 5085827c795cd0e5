"""The routes, and what each kind of fault is answered with."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles

from dpage.config.base import checked
from dpage.config.rewriting import FOR_USERS, Rewriting
from dpage.config.serving import Limits
from dpage.errors import DpageError
from dpage.rewriting.paraphraser import Paraphraser, Rewrites
from dpage.serving.batcher import Batcher, QueueFull
from dpage.serving.changes import changes
from dpage.serving.messages import Answer, Health, Question, Refusal

PAGE = Path(__file__).parent / "page"
# The browser then runs no script but the page's own, and fetches nothing from elsewhere.
POLICY = "default-src 'self'; img-src data:; base-uri 'none'; frame-ancestors 'none'"

RESPONSES: dict[int | str, dict[str, Any]] = {
    200: {"model": Answer},
    413: {"description": "The body is over its limit. /health states the limits."},
    422: {"model": Refusal, "description": "The request is wrong, or over a limit on texts."},
    429: {"model": Refusal, "description": "The queue is full. Retry-After says how long to wait."},
}


def make_app(
    paraphraser: Paraphraser, limits: Limits | None = None, defaults: dict[str, Any] | None = None
) -> FastAPI:
    """`defaults` are options of `Paraphraser.stream`, for requests that do not give their own."""
    limits = limits or Limits()
    usual = checked(Rewriting, FOR_USERS | (defaults or {}), "decoding")
    batcher = Batcher(paraphraser, limits.queue)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        worker = asyncio.create_task(batcher.work())
        yield
        worker.cancel()

    app = FastAPI(
        title="dpage",
        summary="Different rewrites of a text, one from each pattern.",
        version=version("dpage"),
        lifespan=lifespan,
        max_body_size=limits.body,
        docs_url=None,  # both of these pages fetch their scripts from other hosts
        redoc_url=None,
        exception_handlers={DpageError: _refuse, RequestValidationError: _refuse},
    )

    @app.post("/paraphrase", operation_id="paraphrase", responses=RESPONSES)
    async def paraphrase(question: Question, request: Request) -> Response:
        """Rewrite each text once with each pattern."""
        _check_sizes(question, limits, paraphraser.patterns)
        settings, numbers = question.settings(usual), paraphraser.numbers(question.patterns)
        idle = paraphraser.warnings(settings, numbers)
        warnings = [idle[key] for key in idle if getattr(question, key) is not None]
        answer = batcher.submit(question.texts, settings.model_dump() | {"patterns": numbers})
        # The body has been read, so all that can still be received is that the client has left.
        leaving = asyncio.ensure_future(request.receive())
        leaving.add_done_callback(lambda _: answer.cancel())
        await asyncio.wait([answer])
        leaving.cancel()
        if answer.cancelled():
            return Response(status_code=499)
        records = await asyncio.to_thread(_records, paraphraser, answer.result(), question)
        return JSONResponse({"results": records} | ({"warnings": warnings} if warnings else {}))

    @app.get("/health", operation_id="health")
    async def health() -> Health:
        """Answers at once, however busy the model is."""
        patterns, names = paraphraser.patterns, paraphraser.names
        return Health(patterns=patterns, names=names, queued=batcher.queued, limits=limits)

    @app.get("/", include_in_schema=False)
    async def page() -> Response:
        return FileResponse(PAGE / "index.html", headers={"Content-Security-Policy": POLICY})

    app.mount("/page", StaticFiles(directory=PAGE))
    return app


def _check_sizes(question: Question, limits: Limits, patterns: int) -> None:
    sizes = [
        ("texts", len(question.texts), "texts", limits.texts),
        ("patterns", len(question.patterns or ()), "patterns", patterns),
    ]
    for place, text in enumerate(question.texts[: limits.texts]):
        sizes.append((f"texts.{place}", len(text), "characters", limits.characters))
    for where, size, unit, limit in sizes:
        if size > limit:
            raise DpageError(f"{where}: {size:,} {unit}, over the limit of {limit:,}")


def _records(
    paraphraser: Paraphraser, results: list[Rewrites], question: Question
) -> list[dict[str, Any]]:
    records = [paraphraser.record(rewrites, bool(question.scores)) for rewrites in results]
    for record in records if question.changes else ():
        record["changes"] = [changes(record["source"], text) for text in record["paraphrases"]]
    return records


async def _refuse(_: Request, error: Exception) -> Response:
    detail = _first_fault(error) if isinstance(error, RequestValidationError) else str(error)
    status, headers = (429, {"Retry-After": "2"}) if isinstance(error, QueueFull) else (422, None)
    return JSONResponse({"detail": detail}, status, headers)


def _first_fault(error: RequestValidationError) -> str:
    fault = error.errors()[0]
    where = ".".join(map(str, fault["loc"][1:]))
    if fault["type"] == "json_invalid":
        return f"the body is not JSON, at character {where}: {fault['ctx']['error']}"
    if not where and not isinstance(fault["input"], dict):
        return 'send {"texts": ["..."]}, with the header Content-Type: application/json'
    return ": ".join(filter(None, [where, fault["msg"].removeprefix("Value error, ")]))
