import gzip
import hashlib
import io
import random
import socket
import tarfile

import pytest

from dpage.errors import DpageError
from dpage.experiments import download
from dpage.experiments.download import fetch, fetch_parallel
from dpage.experiments.paper.corpora.settings import Ppdb, Prakash

TEXT = random.Random(0).randbytes(500).hex().encode()
GZIP = gzip.compress(TEXT)
PAGE = b"\n<!DOCTYPE html>\n<html><body>We have moved</body></html>\n"


def tar():
    content, entry = io.BytesIO(), tarfile.TarInfo("pairs")
    entry.size = len(TEXT)
    with tarfile.open(fileobj=content, mode="w") as archive:
        archive.addfile(entry, io.BytesIO(TEXT))
    return content.getvalue()


damaged = pytest.mark.parametrize(
    ("name", "good", "bad", "cause"),
    [
        ("a.txt", TEXT, PAGE, "a web page"),
        ("a.txt", TEXT, b"", "empty"),
        ("a.txt", TEXT, b"version https://git-lfs.github.com/spec/v1\n", "LFS pointer"),
        ("a.gz", GZIP, PAGE, "a web page"),
        ("a.gz", GZIP, b'{"error": "quota"}', "damaged archive"),
        ("a.gz", GZIP, GZIP[:-4], "cut-off"),
        ("a.gz", GZIP, GZIP[:200] + b"\0\0" + GZIP[202:], "damaged archive"),
        ("a.tar", tar(), tar()[:700], "cut-off"),
    ],
    ids=["page", "empty", "pointer", "page for gzip", "message", "cut", "altered", "cut tar"],
)


@pytest.fixture
def get(server, tmp_path):
    return lambda name, sha256=None: fetch(f"{server.url}/{name}", tmp_path, sha256)


@damaged
def test_what_arrives_damaged_is_not_kept(server, get, tmp_path, name, good, bad, cause):
    server.files[name] = bad
    with pytest.raises(DpageError, match=f"could not download .*{name} .*{cause}"):
        get(name)
    assert {path.suffix for path in tmp_path.iterdir()} <= {".lock"}
    server.files[name] = good
    assert get(name).read_bytes() == good


@damaged
def test_a_damaged_file_in_the_cache_is_replaced(
    server, get, write, caplog, name, good, bad, cause
):
    tag = hashlib.sha256(f"{server.url}/{name}".encode()).hexdigest()[:8]
    cached = write(f"{tag}-{name}", bad)
    server.files[name] = good
    assert get(name) == cached and cached.read_bytes() == good
    assert cause in caplog.text


def test_a_cached_file_outlives_a_wrong_checksum_until_a_right_file_comes(server, get):
    server.files["a"] = TEXT
    path = get("a")
    with pytest.raises(DpageError, match="its SHA-256 is"):
        get("a", "0" * 64)
    assert path.read_bytes() == TEXT
    server.files["a"] = b"new"
    assert get("a", hashlib.sha256(b"new").hexdigest()).read_bytes() == b"new"


def test_a_broken_transfer_starts_over_once(server, get):
    server.files["a"], server.cuts = TEXT, [100] * 3
    with pytest.raises(DpageError, match="could not download"):
        get("a")
    assert get("a").read_bytes() == TEXT and len(server.requests) == 4


def test_compression_on_the_way_is_undone_but_a_gzip_stays_one(server, get):
    server.files, server.headers = {"a.txt": GZIP, "a.gz": GZIP}, {"Content-Encoding": "gzip"}
    assert get("a.txt").read_bytes() == TEXT
    assert get("a.gz").read_bytes() == GZIP


def test_a_silent_server_fails_within_a_minute_and_other_sources_are_named(prepared, monkeypatch):
    assert download.TRIES * download.TIMEOUT < 50
    monkeypatch.setattr(download, "TIMEOUT", 0.05)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with socket.create_server(("127.0.0.1", 0)) as silent:
        corpus = Ppdb(url=f"http://127.0.0.1:{silent.getsockname()[1]}/ppdb.gz")
        with pytest.raises(DpageError, match=r"\(timed out\).*ppdb-prakash.*meteor"):
            prepared(corpus)


@pytest.mark.parametrize(("reply", "cause"), [(PAGE, "a web page"), (b"Busy", "the same text")])
def test_an_error_page_does_not_become_prakashs_corpus(server, prepared, reply, cause):
    corpus = Prakash(url=server.url, test=None)
    server.files = dict.fromkeys(corpus.file_names(), reply)
    with pytest.raises(DpageError, match=cause):
        prepared(corpus)


def test_parallel_files_of_different_lengths_are_refused(server, tmp_path):
    server.files = {"s": b"a\nb\nc\n", "t": b"x\ny"}
    with pytest.raises(DpageError, match="they have 3 and 2 lines"):
        fetch_parallel(f"{server.url}/s", f"{server.url}/t", tmp_path)
