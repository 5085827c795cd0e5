"""Many requests, one model: their texts are rewritten together, and the requests take turns."""

import asyncio
import logging
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any

from dpage.config.settings import FineTuning
from dpage.errors import DpageError
from dpage.rewriting.paraphraser import Paraphraser, Rewrites

log = logging.getLogger(__name__)

# Texts in a batch. New requests wait for it to end, so a slow, pretrained model gets small ones.
BATCH, PRETRAINED_BATCH = 256, 16
SENTENCE = 200  # characters; a longer text counts as several
GATHER = 0.005  # seconds to wait for more requests before a batch starts


class QueueFull(DpageError):
    """The same request may succeed later."""


class ModelFailed(DpageError):
    """A fault of dpage's or of a library's, which a text has brought out."""


class WorkerStopped(DpageError):
    """No request can be answered any more."""

    def __init__(self) -> None:
        super().__init__("the server has stopped rewriting; restart it")


@dataclass(eq=False)
class _Job:
    texts: list[str]
    options: dict[str, Any]
    answer: asyncio.Future[list[Rewrites]]
    taken: int = 0  # texts that have been put in a batch
    results: list[Rewrites] = field(default_factory=list)

    @property
    def waiting(self) -> bool:
        return self.taken < len(self.texts) and not self.answer.done()

    def take(self) -> tuple["_Job", str]:
        self.taken += 1
        return self, self.texts[self.taken - 1]

    def receive(self, result: Rewrites | DpageError) -> None:
        if self.answer.done():  # its client has left, or one of its texts has failed
            return
        if isinstance(result, DpageError):
            cause = str(result).removeprefix("texts, line 1: ")  # it was tried alone
            kind = ModelFailed if isinstance(result, ModelFailed) else DpageError
            self.answer.set_exception(kind(f"texts.{len(self.results)}: {cause}"))
        else:
            self.results.append(result)
            if len(self.results) == len(self.texts):
                self.answer.set_result(self.results)


class Batcher:
    """The queue is touched only by the event loop, and the model only by one other thread."""

    def __init__(self, paraphraser: Paraphraser, capacity: int) -> None:
        self.paraphraser, self.capacity = paraphraser, capacity
        self.stopped = False
        pretrained = paraphraser.check or isinstance(paraphraser.model.settings, FineTuning)
        self._size = PRETRAINED_BATCH if pretrained else BATCH
        self._batch_started: float | None = None
        self._jobs: list[_Job] = []  # whoever was served longest ago comes first
        self._arrived = asyncio.Event()

    @property
    def queued(self) -> int:
        return sum(len(job.texts) for job in self._jobs if not job.answer.done())

    @property
    def busy_seconds(self) -> float:
        """How long the model has been at its present batch."""
        return 0.0 if self._batch_started is None else time.monotonic() - self._batch_started

    def submit(self, texts: list[str], options: dict[str, Any]) -> asyncio.Future[list[Rewrites]]:
        """`options` are for `Paraphraser.stream`. Cancelling the result gives up its place."""
        if self.stopped:
            raise WorkerStopped
        if self.queued + len(texts) > self.capacity:
            raise QueueFull(
                f"the server is busy, with {self.queued:,} texts queued of at most "
                f"{self.capacity:,}; try again shortly"
            )
        job = _Job(texts, options, asyncio.get_running_loop().create_future())
        if texts:
            self._jobs.append(job)
            self._arrived.set()
        else:
            job.answer.set_result([])
        return job.answer

    async def work(self) -> None:
        """Until it is cancelled. However it ends, no request is left waiting."""
        try:
            await self._run_batches()
        except Exception:
            log.exception("the server has stopped rewriting")
        finally:
            self.stopped = True
            for job in self._jobs:
                if not job.answer.done():
                    job.answer.set_exception(WorkerStopped())

    async def _run_batches(self) -> None:
        loop = asyncio.get_running_loop()
        with ThreadPoolExecutor(1, "model") as thread:
            while True:
                await self._gather()
                if batch := self._next_batch():
                    texts, options = [text for _, text in batch], batch[0][0].options
                    self._batch_started = time.monotonic()
                    results = await loop.run_in_executor(thread, self._rewrite, texts, options)
                    self._batch_started = None
                    for (job, _), result in zip(batch, results, strict=True):
                        job.receive(result)
                    served = {job for job, _ in batch}
                    self._jobs.sort(key=served.__contains__)

    async def _gather(self) -> None:
        """Wait for a request, and then for as long as more keep coming and would fit."""
        if not self._jobs:
            await self._arrived.wait()
        for _ in range(self._size):
            self._arrived.clear()
            await asyncio.sleep(GATHER)
            if not self._arrived.is_set() or self.queued >= self._size:
                return

    def _next_batch(self) -> list[tuple[_Job, str]]:
        """Texts taken in turn from the requests that have the same options as the first."""
        self._jobs = [job for job in self._jobs if job.waiting]
        if not self._jobs:
            return []
        first = self._jobs[0]
        # What sampling draws depends on the whole batch, and a seed must give the same each time.
        alone = first.options.get("search") == "sample"
        alike = [first] if alone else [job for job in self._jobs if job.options == first.options]
        batch, room = [], self._size
        while alike and room > 0:
            job = alike.pop(0)
            batch.append(job.take())
            room -= 1 + len(batch[-1][1]) // SENTENCE
            alike += [job] * job.waiting
        return batch

    def _rewrite(self, texts: list[str], options: dict[str, Any]) -> list[Rewrites | DpageError]:
        """If the batch fails, the rest of it is tried in halves, so only a text at fault fails."""
        results: list[Rewrites | DpageError] = []
        try:
            for rewrites in self.paraphraser.stream(texts, **options):
                results.append(rewrites)
        except BaseException as error:  # a panic in a Rust library is no Exception
            if len(texts) == 1 and isinstance(error, DpageError):
                return [error]
            if len(texts) == 1:
                log.exception("the model failed on a text")
                return [ModelFailed("the model failed on this text; the server's log has details")]
            rest = texts[len(results) :]
            for half in filter(None, (rest[: len(rest) // 2], rest[len(rest) // 2 :])):
                results += self._rewrite(half, options)
        return results
