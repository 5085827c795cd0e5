import gzip
import hashlib
import io
import random
import tarfile
from pathlib import Path

import pytest

from dpage.errors import DpageError
from dpage.experiments.download import fetch, fetch_parallel
from dpage.experiments.paper.corpora.settings import Prakash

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
    cached = write(f"{tag}-{name}", bad)  # as version 0.1 left it
    server.files[name] = good
    assert get(name) == cached and cached.read_bytes() == good
    assert cause in caplog.text


def test_a_sound_file_is_checked_again_only_when_it_changes(server, get, monkeypatch):
    server.files["a.gz"] = GZIP
    path = get("a.gz")
    with monkeypatch.context() as patch:
        patch.delattr("dpage.experiments.download.damage")
        assert get("a.gz") == path and server.requests == ["a.gz"]
    path.write_bytes(GZIP[:100])
    assert get("a.gz").read_bytes() == GZIP


def test_a_cached_file_outlives_a_wrong_checksum_until_a_right_file_comes(server, get):
    server.files["a"] = b"old"
    path, new = get("a"), hashlib.sha256(b"new").hexdigest()
    with pytest.raises(DpageError, match="its SHA-256 is"):
        get("a", new)
    assert path.read_bytes() == b"old"
    server.files["a"] = b"new"
    assert get("a", new).read_bytes() == b"new"


@pytest.mark.parametrize("etags", [True, False])
def test_a_transfer_goes_on_for_as_long_as_it_gets_further(server, get, etags):
    server.files["a"], server.cuts, server.etags = TEXT, [100] * 6, etags
    assert get("a").read_bytes() == TEXT
    assert server.sent == len(TEXT)


def stop_halfway(server, get):
    server.files["a"], server.cuts = TEXT, [500, 0, 0, 0]
    with pytest.raises(DpageError, match=r"\(IncompleteRead\(0 bytes.*run again to go on"):
        get("a")


def test_a_later_run_resumes(server, get):
    stop_halfway(server, get)
    assert get("a").read_bytes() == TEXT
    assert server.sent == len(TEXT)


@pytest.mark.parametrize(
    ("new", "etags"), [(TEXT[::-1], True), (b"longer " + TEXT, False), (b"short", False)]
)
def test_two_versions_of_a_file_are_never_joined(server, get, new, etags):
    server.etags = etags
    stop_halfway(server, get)
    server.files["a"] = new
    assert get("a").read_bytes() == new


def test_a_run_stopped_during_the_check_does_not_download_again(server, get, monkeypatch):
    server.files["a"] = TEXT
    with monkeypatch.context() as patch, pytest.raises(NameError):
        patch.delattr("dpage.experiments.download.damage")
        get("a")
    assert get("a").read_bytes() == TEXT
    assert server.sent == len(TEXT)


def test_a_server_without_ranges_starts_over_but_not_for_ever(server, get):
    server.files["a"], server.ranges, server.cuts = TEXT, False, [100] * 5
    with pytest.raises(DpageError, match="could not download"):
        get("a")
    assert get("a").read_bytes() == TEXT


def test_an_archive_cut_short_is_noticed_without_a_stated_length(server, get):
    server.files["a.gz"], server.lengths, server.cuts = GZIP, False, [100]
    assert get("a.gz").read_bytes() == GZIP


def test_compression_on_the_way_is_undone_but_a_gzip_stays_one(server, get):
    server.files, server.headers = {"a.txt": GZIP, "a.gz": GZIP}, {"Content-Encoding": "gzip"}
    server.cuts = [300]
    assert get("a.txt").read_bytes() == TEXT
    assert get("a.gz").read_bytes() == GZIP


def test_a_missing_file_is_asked_for_once(server, get):
    with pytest.raises(DpageError, match="404 Not Found"):
        get("a")
    assert server.requests == ["a"]


def test_other_protocols_get_the_same_checks(tmp_path, monkeypatch):
    monkeypatch.setattr("dpage.experiments.download.sleep", lambda _: None)
    replies = iter([PAGE, TEXT])

    def ftp(self, url, output, pooch):
        Path(output).write_bytes(next(replies))

    monkeypatch.setattr("pooch.downloaders.FTPDownloader.__call__", ftp)
    assert fetch("ftp://127.0.0.1/a", tmp_path).read_bytes() == TEXT


@pytest.mark.parametrize(("reply", "cause"), [(PAGE, "a web page"), (b"Busy", "the same text")])
def test_an_error_page_does_not_become_prakashs_corpus(server, prepared, reply, cause):
    corpus = Prakash(url=server.url, test=None)
    server.files = dict.fromkeys(corpus.file_names(), reply)
    with pytest.raises(DpageError, match=f"could not download .*{cause}"):
        prepared(corpus)
    server.files = {name: name.encode() for name in corpus.file_names()}
    assert len(prepared(corpus).pairs) == 2


def test_a_cached_parallel_file_that_is_cut_short_is_replaced(server, get, tmp_path, caplog):
    server.files = {"s": b"a\nb\nc\n", "t": b"x\ny"}
    cached = get("t")
    server.files["t"] = b"x\ny\nz"
    assert fetch_parallel(f"{server.url}/s", f"{server.url}/t", tmp_path)[1] == cached
    assert cached.read_bytes() == b"x\ny\nz"
    assert "they have 3 and 2 lines" in caplog.text
