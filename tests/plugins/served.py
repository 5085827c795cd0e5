"""A server on loopback, around a model that needs no network and can be made to wait."""

import threading
import time
from contextlib import ExitStack
from types import SimpleNamespace
from unittest.mock import patch

import pytest
import requests

from dpage.config.rewriting import MAX_BEAM
from dpage.config.serving import Limits
from dpage.models.base import Candidate
from dpage.rewriting.meaning.check import Verdict
from dpage.rewriting.paraphraser import Paraphraser

VERBS = ["purchased", "acquired", "sold"]


class Thesaurus:
    """Each pattern has its own word for "bought". It breaks on "crash" and on "panic"."""

    settings = SimpleNamespace(patterns=len(VERBS), model="dpage", max_length=200)

    def __init__(self):
        self.batches, self.running = [], threading.Event()
        self.running.set()

    def length(self, text):
        return len(text.split())

    def rare_words(self, text):
        return []

    def candidates(self, texts, decoders, settings, best):
        self.batches += [(list(texts), settings)] if texts else []
        assert self.running.wait(30)
        if any("crash" in text for text in texts):
            raise RuntimeError("the engine broke")
        if any("panic" in text for text in texts):
            raise BaseException("as a library written in Rust would")
        return [
            [[Candidate(text.replace("bought", VERBS[d]), -settings.beam)] for d in decoders]
            for text in texts
        ]


def selling_is_wrong(pairs):
    return [Verdict(0.1 if "sold" in new else 0.9 if "purch" in new else 0.8) for _, new in pairs]


def until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


@pytest.fixture
def served(monkeypatch):
    """Starts a server with the given limits. Clearing `model.running` holds its model up."""
    from dpage.serving.app import make_app
    from dpage.serving.server import in_background

    monkeypatch.setenv("no_proxy", "127.0.0.1")

    def start(check=selling_is_wrong, defaults=None, **limits):
        model = Thesaurus()
        paraphraser = Paraphraser(model, None, check, check and ["plain", "formal", "loose"])
        app = make_app(paraphraser, Limits(**limits), defaults)
        running = stack.enter_context(ExitStack())
        port = running.enter_context(in_background(app))
        stack.callback(model.running.set)
        url = f"http://127.0.0.1:{port}"

        def post(*texts, **options):
            return requests.post(f"{url}/paraphrase", json={"texts": texts} | options, timeout=30)

        def until_queued(texts):
            until(lambda: requests.get(f"{url}/health", timeout=30).json()["queued"] == texts)

        return SimpleNamespace(
            url=url,
            port=port,
            model=model,
            paraphraser=paraphraser,
            post=post,
            stop=running.close,
            until_queued=until_queued,
            until_busy=lambda: until(lambda: model.batches),
        )

    # With no narrow search first, the model sees each of the server's batches once.
    with patch("dpage.rewriting.checked.NARROW_BEAM", MAX_BEAM), ExitStack() as stack:
        yield start
