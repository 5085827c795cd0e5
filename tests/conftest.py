import os
import subprocess
import sys
import threading
from collections import Counter
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import product
from types import SimpleNamespace

import pytest
import torch
from hypothesis import settings

import dpage
from dpage.config.settings import Training
from dpage.data.arrays import encode_pairs
from dpage.models.lstm.backbone import Lstm
from dpage.models.lstm.search import Model
from dpage.models.lstm.vocabulary import Words

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")
torch.set_num_threads(1)
os.environ["OMP_NUM_THREADS"] = "1"

pytest_plugins = ["mock_hub", "served", "tiny_pretrained"]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests that share a costly fixture run in one process: those of a file, or of the workflow."""
    for item in items:
        shared = item.path.parent if item.path.parent.name == "workflow" else item.path
        item.add_marker(pytest.mark.xdist_group(f"{shared.parent.name}-{shared.stem}"))


def pytest_runtest_setup(item):
    if item.get_closest_marker("gpu") and not torch.cuda.is_available():
        pytest.skip("needs a GPU")


TEXTS = [
    ("a b c", "b c"),
    ("a b c", "c a b d e"),
    ("a b c", "e"),
    ("d", "a a"),
    ("e d c b a", "a b c d e a"),
    ("b b", "d c e"),
]


@pytest.fixture
def tiny():
    """Builds an untrained model on five words, with its pairs."""

    def build(texts=TEXTS, **changes):
        small = {"embedding": 8, "hidden": 8, "pattern_size": 3, "patterns": 3, "dropout": 0}
        training = Training(**(small | {"init": 0.8, "seed": 0} | changes))
        vocabulary = Words.learn(texts, 100)
        backbone = Lstm(training, vocabulary, torch.device("cpu"))
        network = backbone.network.eval()
        torch.manual_seed(0)
        return SimpleNamespace(
            settings=training,
            backbone=backbone,
            network=network,
            vocabulary=vocabulary,
            model=Model(network, vocabulary),
            pairs=encode_pairs(texts, vocabulary, 50),
        )

    return build


@pytest.fixture(scope="session")
def pair_file(tmp_path_factory):
    """Raw text with two ways to rewrite each source, and a name and number of its own in each."""
    syllables = ["ka", "lo", "mi", "ru", "ne", "to", "sha", "vi"]
    lines = []
    for number, parts in enumerate(product(syllables, repeat=3)):
        name, count = "".join(parts).title(), 1000 + 7 * number
        thing = ["books", "cups", "maps", "hats"][number % 4]
        source = f"{name} bought {count} {thing}."
        lines += [f"{source}\t{name} purchased {count} {thing}.\n"]
        lines += [f"{source}\tThe {count} {thing} went to {name}!\n"]
    path = tmp_path_factory.mktemp("pairs") / "pairs.tsv"
    path.write_text("".join(lines))
    return path


@pytest.fixture(scope="session")
def trained(pair_file, tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained") / "model"
    dpage.train(pair_file, folder, patterns=2, hidden=32, epochs=8, dropout=0.1)
    return folder


@pytest.fixture(scope="session")
def cli():
    def run(*arguments, **options):
        command = [sys.executable, "-m", "dpage", *map(str, arguments)]
        return subprocess.run(command, capture_output=True, encoding="utf-8", **options)

    return run


@pytest.fixture
def server(monkeypatch):
    """Serves `files` on loopback, failing first as often as `failures` says for that name.

    Each number in `cuts` breaks one reply off after so many bytes.
    """
    site = SimpleNamespace(files={}, failures=Counter(), requests=[], cuts=[], headers={})

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            name = self.path[1:]
            site.requests.append(name)
            if site.requests.count(name) <= site.failures[name]:
                return self.send_error(503)
            if name not in site.files:
                return self.send_error(404)
            body = site.files[name]
            self.send_response(200)
            self.send_header("Content-Length", str(len(body)))
            for header in site.headers.items():
                self.send_header(*header)
            self.end_headers()
            body = body[: site.cuts.pop(0)] if site.cuts else body
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr("pooch.core.time", SimpleNamespace(sleep=lambda _: None))
    with HTTPServer(("127.0.0.1", 0), Handler) as http:
        site.url = f"http://127.0.0.1:{http.server_port}"
        threading.Thread(target=http.serve_forever, args=[0.01], daemon=True).start()
        yield site
        http.shutdown()
