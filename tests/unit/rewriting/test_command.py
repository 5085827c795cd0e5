import io
import json
import os
import sys
from importlib.metadata import version

import pytest
from improvised import improvised
from typer.testing import CliRunner

from dpage import DpageError, cli
from dpage.cli.process import OUT_OF_MEMORY
from dpage.rewriting.line_reader import LineReader


@pytest.fixture
def paraphrase(monkeypatch):
    model = improvised(lambda text, _: [text.replace("bought", "got").replace("cups", "mugs")])
    monkeypatch.setattr("dpage.api.load", lambda _: model)

    def call(*arguments, text=None):
        arguments = ["paraphrase", "m", "--format=jsonl", *map(str, arguments)]
        result = CliRunner().invoke(cli.app, arguments, input=text, catch_exceptions=False)
        return [json.loads(line)["paraphrases"][0] for line in result.stdout.splitlines()]

    return call


def test_texts_may_be_given_as_options(paraphrase):
    assert paraphrase("--text", "we bought", "--text", "red cups") == ["we got", "red mugs"]
    with pytest.raises(DpageError, match="not both"):
        paraphrase("--text", "we bought", "file.txt")
    with pytest.raises(DpageError, match="--text, line 1: not valid Unicode"):
        paraphrase("--text", "caf\udce9")


@pytest.mark.parametrize("text", ["how can i swim ?", "why " * 200])
def test_a_text_in_place_of_a_file_is_told_how_to_pass_it(paraphrase, text):
    with pytest.raises(DpageError, match=r"no such file; .* --text"):
        paraphrase(text)


def test_each_way_of_protecting_works_and_an_idle_one_gets_a_warning(paraphrase, tmp_path, caplog):
    (tmp_path / "terms.txt").write_bytes(b"\xef\xbb\xbfcups \r\n\r\nhats\r\n")
    for option in (
        "--protect=cups",
        "--protect-regex=c.ps",
        f"--protect-file={tmp_path}/terms.txt",
    ):
        assert paraphrase(option, text="we bought cups") == ["we got cups"]
    assert not caplog.messages
    paraphrase("--protect=cpus", "--beam=3", "--set=beam=4", text="we bought cups")
    assert "--protect cpus had no effect" in caplog.text
    assert "--set beam has no effect" in caplog.text


@pytest.mark.parametrize(
    ("options", "warning"),
    [
        (["--encoding=cp1252"], "--encoding has no effect: no file is read"),
        (["--set=protect=we", "--set=protect=cups"], "--set protect=we has no effect"),
        (["--set=protect=hats"], "the list of terms to protect had no effect"),
    ],
)
def test_so_does_any_other_idle_flag(paraphrase, caplog, options, warning):
    paraphrase("--text=we bought cups", *options)
    assert len(caplog.messages) == 1 and warning in caplog.text


@pytest.mark.parametrize(
    ("option", "idle"),
    [("-n1", 0), ("-n2", 1), ("--protect=maps", 0), ("--protect=hats", 1), ("--label=size", 1)],
)
def test_augment_warns_of_idle_flags_too(monkeypatch, tmp_path, caplog, option, idle):
    model = improvised(lambda text, _: [text.replace("red", "pink")])
    monkeypatch.setattr("dpage.augmenting.command.load", lambda _: model)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "config.json").touch()
    (tmp_path / "t.csv").write_text("text,size\nred cups,big\nred maps,big\n")
    arguments = ["augment", ".", "t.csv", "--column=text", "--out=new.csv", option]
    CliRunner().invoke(cli.app, arguments, catch_exceptions=False)
    assert caplog.text.count(" no effect: ") == idle


def test_a_fence_holds_from_line_to_line_of_a_file(paraphrase):
    printed = paraphrase("--documents", text="```\nwe bought\n```\n- we bought")
    assert printed == ["```", "we bought", "```", "- we got"]


class AsOnWindows(io.BufferedReader):
    def seekable(self):
        return True

    def tell(self):
        return 0


def test_a_pipe_is_answered_as_soon_as_nothing_more_is_waiting(monkeypatch):
    reader, writer = os.pipe()
    with io.TextIOWrapper(AsOnWindows(io.FileIO(reader))) as stdin, io.FileIO(writer, "w") as pipe:
        monkeypatch.setattr(sys, "stdin", stdin)
        lines, model = LineReader(None, "utf-8"), improvised(lambda text, _: [f"{text} too"])
        assert not lines.ready()
        answers = model.stream(lines, ready=lines.ready, one_file=True)
        pipe.write(b"red\nbl")
        assert next(answers).paraphrases == ["red too"]
        pipe.write(b"ue\n\xff\n")
        assert next(answers).paraphrases == ["blue too"]
        with pytest.raises(DpageError, match="line 3: not utf-8"):
            next(answers)


def test_the_version_is_printed():
    assert CliRunner().invoke(cli.app, ["--version"]).stdout == f"dpage {version('dpage')}\n"


def test_a_missing_model_is_not_taken_for_a_stopped_one(tmp_path):
    arguments = ["paraphrase", str(tmp_path / "nosuch"), "--text=hi"]
    assert "nosuch: no such folder" in str(CliRunner().invoke(cli.app, arguments).exception)
    (tmp_path / "nosuch").touch()
    assert "nosuch: a file, but" in str(CliRunner().invoke(cli.app, arguments).exception)


@pytest.mark.parametrize(
    ("message", "is_full"),
    [
        ("CUDA out of memory. Tried to allocate 2.00 GiB", True),
        ("DefaultCPUAllocator: can't allocate memory: you tried to allocate 8 bytes", True),
        ("CUDA error: an illegal memory access was encountered", False),
        ("unsupported memory format", False),
    ],
)
def test_only_a_lack_of_memory_is_reported_as_one(message, is_full):
    assert bool(OUT_OF_MEMORY.search(message)) == is_full
