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
from dpage.serving.batcher import Batcher, ModelFailed, QueueFull, WorkerStopped
from dpage.serving.changes import changes
from dpage.serving.messages import Answer, Health, Question, Refusal
from dpage.serving.terms import absent_terms

PAGE = Path(__file__).parent / "page"
# With this policy, the browser runs only the page's own script and fetches from no other host.
POLICY = "default-src 'self'; img-src data:; base-uri 'none'; frame-ancestors 'none'"

RESPONSES: dict[int | str, dict[str, Any]] = {
    200: {"model": Answer},
    413: {"description": "The body is over its limit. /health states the limits."},
    422: {"model": Refusal, "description": "The request is wrong, or over a limit on texts."},
    429: {"model": Refusal, "description": "The queue is full. Retry-After says how long to wait."},
    500: {"model": Refusal, "description": "The model failed on a text. Others are still served."},
    503: {
        "model": Refusal,
        "description": "The server has stopped rewriting, and needs a restart.",
    },
}
STATUSES: dict[type[Exception], int] = {QueueFull: 429, ModelFailed: 500, WorkerStopped: 503}


def make_app(
    paraphraser: Paraphraser, limits: Limits | None = None, defaults: dict[str, Any] | None = None
) -> FastAPI:
    """`defaults` are options of `Paraphraser.stream`, for requests that do not give their own."""
    limits = limits or Limits()
    default_settings = checked(Rewriting, FOR_USERS | (defaults or {}), "decoding")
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

    app.state.answering = 0  # requests that have arrived whole, and have no answer yet

    @app.post("/paraphrase", operation_id="paraphrase", responses=RESPONSES)
    async def paraphrase(question: Question, request: Request) -> Response:
        """Rewrite each text once with each pattern."""
        app.state.answering += 1
        try:
            return await respond(question, request)
        finally:
            app.state.answering -= 1

    async def respond(question: Question, request: Request) -> Response:
        _check_sizes(question, limits, paraphraser.patterns)
        settings = question.settings(default_settings)
        numbers = paraphraser.numbers(question.patterns)
        unused = paraphraser.warnings(settings, numbers)
        warnings = [unused[key] for key in unused if getattr(question, key) is not None]
        answer = batcher.submit(question.texts, settings.model_dump() | {"patterns": numbers})
        # The body has been read, so all that can still be received is that the client has left.
        leaving = asyncio.ensure_future(request.receive())
        leaving.add_done_callback(lambda _: answer.cancel())
        await asyncio.wait([answer])
        leaving.cancel()
        if answer.cancelled():
            return Response(status_code=499)
        records = await asyncio.to_thread(_records, paraphraser, answer.result(), question)
        absent = await asyncio.to_thread(absent_terms, question.protect or [], question.texts)
        notes = {"warnings": warnings, "absent_terms": absent}
        return JSONResponse({"results": records} | {key: notes[key] for key in notes if notes[key]})

    @app.get("/health", operation_id="health", responses={503: {"model": Health}})
    async def health(response: Response) -> Health:
        """Answers at once, however busy the model is."""
        response.status_code = 503 if batcher.stopped else 200
        return Health(
            status="stopped" if batcher.stopped else "ok",
            patterns=paraphraser.patterns,
            names=paraphraser.names,
            queued=batcher.queued,
            busy_seconds=round(batcher.busy_seconds, 3),
            english=paraphraser.check is not None,  # the meaning check knows no other language
            limits=limits,
        )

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
    headers = {"Retry-After": "2"} if isinstance(error, QueueFull) else None
    return JSONResponse({"detail": detail}, STATUSES.get(type(error), 422), headers)


def _first_fault(error: RequestValidationError) -> str:
    fault = error.errors()[0]
    where = ".".join(map(str, fault["loc"][1:]))
    if fault["type"] == "json_invalid":
        return f"the body is not JSON, at character {where}: {fault['ctx']['error']}"
    if not where and not isinstance(fault["input"], dict):
        return 'send {"texts": ["..."]}, with the header Content-Type: application/json'
    return ": ".join(filter(None, [where, fault["msg"].removeprefix("Value error, ")]))
