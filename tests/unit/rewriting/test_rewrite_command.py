from pathlib import Path

import pytest
from improvised import improvised
from typer.testing import CliRunner

from dpage import DpageError, cli

TEXT = "# We bought a café\r\n\r\nWe bought the\r\ncafé. It rained.\r\n\r\nThey bought it."


def with_verb(verb):
    return TEXT.replace("bought the", f"{verb} the").replace("bought it", f"{verb} it")


@pytest.fixture(params=[False, True], ids=["lstm", "pretrained"])
def rewrite(request, monkeypatch, tmp_path):
    def write(text, decoder):
        return [text.replace("bought", ["gained", "took ō"][decoder])]

    model = improvised(write, 2, request.param, names=["plain", "odd"])
    monkeypatch.setattr("dpage.api.load", lambda _: model)
    monkeypatch.chdir(tmp_path)
    Path("in.md").write_bytes(TEXT.encode())

    def call(*arguments, **options):
        arguments = ["rewrite", "m", *arguments]
        return CliRunner().invoke(cli.app, arguments, catch_exceptions=False, **options)

    return call


@pytest.mark.parametrize(
    ("saved", "named"), [("utf-8", "utf-8"), ("utf-8-sig", "utf-8"), ("cp1252", "cp1252")]
)
def test_a_document_comes_out_as_it_was_saved(rewrite, saved, named):
    Path("in.md").write_bytes(TEXT.encode(saved))
    assert not rewrite("in.md", "--encoding", named, "--out", "new/out.md").stdout
    printed = rewrite("-", "--encoding", named, input=TEXT.encode(saved)).stdout_bytes
    assert printed == Path("new/out.md").read_bytes() == with_verb("gained").encode(saved)


def test_one_pattern_is_chosen_by_name_or_number(rewrite):
    assert rewrite("in.md", "--pattern=odd").stdout_bytes == with_verb("took ō").encode()
    for wrong, message in ("1,2", "one pattern"), ("3", "among 1 to 2"):
        with pytest.raises(DpageError, match=message):
            rewrite("in.md", "--pattern", wrong, "--out=out.md")
    assert not Path("out.md").exists()


def test_no_file_is_ever_replaced(rewrite):
    Path("link.md").symlink_to("in.md")
    Path("other.md").write_text("mine")
    for out, message in ("in.md", "itself"), ("link.md", "itself"), ("other.md", "exists"):
        with pytest.raises(DpageError, match=f"{out}: .*{message}"):
            rewrite("in.md", "--out", out)
    assert (Path("in.md").read_bytes(), Path("other.md").read_text()) == (TEXT.encode(), "mine")


def test_the_rewrite_of_a_private_document_is_private(rewrite):
    Path("in.md").chmod(0o600)
    rewrite("in.md", "--out=out.md")
    assert Path("out.md").stat().st_mode & 0o777 == 0o600


def test_a_document_with_nothing_to_reword_is_copied_with_a_warning(rewrite, caplog):
    assert rewrite("-", input="# We bought it\n").stdout == "# We bought it\n"
    assert "standard input is unchanged: it is a heading" in caplog.text


def test_a_term_is_found_across_a_line_break(rewrite, caplog):
    printed = rewrite("in.md", "--protect=BOUGHT THE CAFÉ").stdout_bytes.decode()
    assert printed == TEXT.replace("bought it", "gained it") and "no effect" not in caplog.text


def test_a_wrong_encoding_is_named(rewrite):
    Path("in.md").write_bytes(TEXT.encode("cp1252"))
    with pytest.raises(DpageError, match=r"in\.md, line 1: not utf-8"):
        rewrite("in.md")
    with pytest.raises(DpageError, match="'ō', which cp1252 lacks"):
        rewrite("in.md", "--encoding=cp1252", "--pattern=2")
