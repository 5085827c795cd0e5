import gzip
import io
import os
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dpage.data.lines import MAX_LINE, decode_lines, read_lines
from dpage.errors import DpageError


@pytest.mark.parametrize(
    ("content", "lines"),
    [
        ("a\u2028b\x85c\fd\re\n", ["a\u2028b\x85c\fd\re"]),
        ("\ufeffa\r\n\r\nb", ["a", "", "b"]),
        ("", []),
        pytest.param("\ufeff" + "é" * MAX_LINE + "\r\nb", ["é" * MAX_LINE, "b"], id="longest"),
    ],
)
def test_lines(write, content, lines):
    assert list(read_lines(write("a.txt", content))) == lines
    assert list(read_lines(write("a.txt.gz", gzip.compress(content.encode())))) == lines


@settings(derandomize=True, max_examples=40, deadline=None, database=None)
@given(
    st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\0\r\n\ufeff"))),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from(["utf-8", "utf-16"]),
)
def test_lines_come_back_as_written(lines, end, encoding):
    stream = io.BytesIO("".join(line + end for line in lines).encode(encoding))
    assert list(decode_lines(stream, "stream", encoding)) == lines


@pytest.mark.parametrize(
    ("name", "content", "encoding", "message"),
    [
        ("a", b"ok\n" * 5000 + b"caf\xe9\n", "utf-8", "line 5001: not utf-8.*--encoding"),
        ("a", b"ok\n\x00\x01", "utf-8", "line 2: .*binary"),
        ("a", "ok".encode("utf-16"), "utf-8", "line 1: .*--encoding utf-16"),
        ("a", "ok".encode("utf-16"), None, "line 1: .*saved as UTF-8"),
        ("a", b"caf\xe9", None, "line 1: not utf-8 text; save it as UTF-8"),
        ("a", b"one\rtwo\r", None, "CR alone"),
        ("a", b"one\r" * 50_000, None, "CR alone"),
        ("a", b"okay", "utf-16", "line 1: not utf-16"),
        ("a", b"ok", "klingon", "unknown encoding 'klingon'"),
        ("a", b"ok", "hex", "unknown encoding 'hex'"),
        ("a", b"x" * (MAX_LINE + 1) + b"\n", "utf-8", "line 1: longer than .* 100,000"),
        ("a.gz", gzip.compress(b"ok\n" * 99)[:-9], "utf-8", "cut-off"),
        ("a.gz", b"plain", "utf-8", "damaged gzip"),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_faults_name_file_line_and_cause(write, name, content, encoding, message):
    path = write(name, content)
    with pytest.raises(DpageError, match=message) as fault:
        list(read_lines(path, encoding))
    assert str(fault.value).startswith(str(path))
    assert "\n" not in str(fault.value)


def test_missing_file_and_folder(tmp_path):
    with pytest.raises(DpageError, match="absent: no such file"):
        list(read_lines(tmp_path / "absent"))
    with pytest.raises(DpageError, match="is a folder"):
        list(read_lines(tmp_path))


def test_a_huge_line_is_refused_unread():
    stream = io.BytesIO(b"x" * 50 * MAX_LINE)
    with pytest.raises(DpageError, match="longer than"):
        list(decode_lines(stream, "stream"))
    assert stream.tell() < 2 * MAX_LINE


def test_standard_input_yields_each_line_as_it_arrives(monkeypatch):
    reader, writer = os.pipe()
    with os.fdopen(reader, "rb") as pipe, os.fdopen(writer, "wb", buffering=0) as feed:
        monkeypatch.setattr("sys.stdin", SimpleNamespace(buffer=pipe))
        lines = read_lines(None)
        for text in "hi", "", "bye":
            feed.write(f"{text}\n".encode())
            assert next(lines) == text
        lines.close()
        assert not pipe.closed
