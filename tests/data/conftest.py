import threading
from collections import Counter
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from types import SimpleNamespace

import pytest


@pytest.fixture
def server(monkeypatch):
    """Serves `files` on loopback, failing first as often as `failures` says for that name."""
    site = SimpleNamespace(files={}, failures=Counter(), requests=[])

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            name = self.path[1:]
            site.requests.append(name)
            if site.requests.count(name) <= site.failures[name]:
                return self.send_error(503)
            if name not in site.files:
                return self.send_error(404)
            self.send_response(200)
            self.send_header("Content-Length", str(len(site.files[name])))
            self.end_headers()
            self.wfile.write(site.files[name])

        def log_message(self, *_):
            pass

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr("pooch.core.time", SimpleNamespace(sleep=lambda _: None))
    with HTTPServer(("127.0.0.1", 0), Handler) as http:
        site.url = f"http://127.0.0.1:{http.server_port}"
        threading.Thread(target=http.serve_forever, args=[0.01], daemon=True).start()
        yield site
        http.shutdown()


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def prepared(tmp_path):
    """Prepares a corpus, checks what must hold of every corpus, and gives stats and splits."""
    from dpage.data.prepare import SPLITS, prepare, read_labels, read_split

    def prepared(corpus):
        out = tmp_path / "my runs"
        stats = prepare(corpus, out, tmp_path / "downloads")
        splits = {name: list(read_split(out, name)) for name in SPLITS}
        assert stats["read"] == sum(stats["pairs"].values()) + sum(stats["dropped"].values())
        for name, pairs in splits.items():
            sources = [source for source, _ in pairs]
            runs = sum(a != b for a, b in zip(sources, [None, *sources], strict=False))
            assert stats["pairs"][name] == len(set(pairs)) == len(pairs)
            assert stats["sources"][name] == len(set(sources)) == runs
        everything = sorted(pair for pairs in splits.values() for pair in pairs)
        labels = {name: read_labels(out, name) for name in SPLITS}
        return SimpleNamespace(**splits, stats=stats, pairs=everything, labels=labels, folder=out)

    return prepared


@pytest.fixture
def samples():
    """Excerpts of other people's corpora, which are kept beside the checkout, not in it."""
    folder = Path(__file__).parents[3] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("no corpus samples beside this checkout")
    return folder
