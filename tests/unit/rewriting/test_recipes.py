"""The recipes of docs/rewriting.md, as they are written, on a stand-in for the ready model."""

import re
import shlex
import subprocess
from pathlib import Path

import pytest
from improvised import improvised
from typer.testing import CliRunner

from dpage.cli import app

PAGE = (Path(__file__).parents[3] / "docs/rewriting.md").read_text(encoding="utf-8")
CHANGES = {"bought": "got", "card": "token", "shop": "store", "order": "item", "cups": "mugs"}


@pytest.fixture(autouse=True)
def _english(monkeypatch, tmp_path):
    def write(text, _):
        return [re.sub(r"\w+", lambda word: CHANGES.get(word[0], word[0]), text)]

    monkeypatch.setattr("dpage.api.load", lambda _: improvised(write, checked=True))
    monkeypatch.chdir(tmp_path)


def follow(heading, language="sh"):
    return re.search(rf"(?s)## {heading}\n.*?```{language}\n(.*?)```", PAGE)[1]


def printed(heading):
    preparation, command = follow(heading).replace("\\\n", "").split("dpage ")
    subprocess.run(["sh", "-c", preparation], check=True)
    return CliRunner().invoke(app, shlex.split(command), catch_exceptions=False).stdout


def test_one_text():
    assert printed("One text").endswith("  1  We got the mugs on Monday.\n")


def test_terms():
    assert "We got a gift card in the shop, as order 71." in printed("Keep terms as they are")


def test_a_document(capsys):
    printed("A document")
    assert Path("new.md").read_text() == "# We bought a shop\n\n- We got mugs. They got maps.\n"
    exec(follow("A document", "python"))
    assert capsys.readouterr().out == "We got cups.\n\n~~~\nbought = 1\n~~~\n\n"
