"""The recipe of docs/serve.md on a small stored model, the benchmark, and a missing extra."""

import json
import re
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import dpage
from dpage.bench import serving, suite
from dpage.errors import DpageError
from dpage.serving.command import serve

ROOT = Path(__file__).parents[3]
PAGE = (ROOT / "docs/serve.md").read_text(encoding="utf-8")
MODEL = ROOT / "tests/stored/format-2"


def test_the_recipe(tmp_path, monkeypatch):
    start, ask = re.findall(r"```sh\n(.*?)```", PAGE, re.DOTALL)[:2]
    (tmp_path / "english").symlink_to(MODEL)  # a folder of that name wins over the ready model
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    words = shlex.split(start.splitlines()[-1].replace("8000", "0"), comments=True)
    command = [sys.executable, "-m", *words]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as server:
        try:
            said = server.stderr.readline()
            port = re.fullmatch(r"serving english at http://127.0.0.1:(\d+)\n", said)
            assert port, said
            answer = subprocess.check_output(ask.replace("8000", port[1]), shell=True, timeout=60)
        finally:
            server.send_signal(signal.SIGINT)
        assert (server.stderr.read(), server.wait()) == ("", 0)
    model, question = dpage.load(MODEL), json.loads(shlex.split(ask)[-1])
    assert json.loads(answer) == {"results": list(map(model.record, model.stream(**question)))}


def test_the_benchmark_loses_nothing():
    result = suite.run(["serving"], None, small=True)
    assert result["serve_requests"] == serving.CLIENTS + serving.TEXTS
    assert result["serve_lost"] == result["serve_unlike_batch"] == 0
    assert result["serve_vs_batch"] > 0


def test_the_benchmark_counts_what_is_refused(monkeypatch):
    monkeypatch.setattr("dpage.serving.batcher.Batcher.queued", 10**6)
    result = suite.run(["serving"], None, small=True)
    assert result["serve_lost"] == result["serve_requests"]


def test_a_missing_extra_is_named_and_a_plain_benchmark_goes_on_without_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "fastapi", None)
    install = re.escape("pip install '.[serve]'")
    with pytest.raises(DpageError, match=install):
        serve(MODEL, "127.0.0.1", 0, {}, {})
    with pytest.raises(DpageError, match=install):
        suite.run(["serving"], None, small=True)
    for part in (suite.eole, suite.training):
        monkeypatch.setattr(part, "compare", lambda *_: {})
    result = suite.run(None, None, small=True)
    assert "score_vs_sacrebleu" in result and "serve_vs_batch" not in result
