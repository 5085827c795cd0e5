import shutil
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
from typer.testing import CliRunner

import dpage
from dpage import DpageError, cli
from dpage.training.starting_point import starting_point

MODEL = Path(__file__).parents[1] / "stored/format-2"
TEXTS = ["Kaka bought 1000 books."]


@pytest.fixture
def shared(mock_hub):
    mock_hub.repositories["acme/lstm"] = shutil.copytree(MODEL, "uploaded")
    return Path("uploaded")


def test_a_hub_name_loads_and_brings_only_the_models_files(shared, mock_hub):
    (shared / "code.py").touch()
    assert dpage.load("acme/lstm").paraphrase(TEXTS) == dpage.load(MODEL).paraphrase(TEXTS)
    assert {path.name for path in mock_hub.cache.glob("*/snapshots/*/*")} == {
        path.name for path in MODEL.iterdir()
    }


def test_each_command_asks_the_hub_once(shared, mock_hub):
    (shared / "history.json").unlink()  # as in an export
    Path("t.csv").write_text(f"text\n{TEXTS[0]}\n")
    for command, *rest in (
        ["paraphrase", "t.csv"],
        ["inspect", "t.csv"],
        ["augment", "t.csv", "--column", "text", "--out", "more.csv"],
    ):
        assert CliRunner().invoke(cli.app, [command, "acme/lstm", *rest]).exception is None
    assert mock_hub.asked == ["acme/lstm"] * 3


@pytest.mark.parametrize(
    "name", ["mine", "models/mnie", "a/b/c", "../mine", "my models/a", "a/b--c"]
)
def test_a_mistyped_path_never_asks_the_hub(mock_hub, name):
    Path("models").mkdir()
    with pytest.raises(DpageError, match=f"^{name}: no such folder$"):
        dpage.load(name)
    assert not mock_hub.asked


def test_a_folder_wins_but_one_named_as_the_owner_does_not_hide_a_fetched_model(shared, mock_hub):
    dpage.load("acme/lstm")
    Path("acme").mkdir()  # as `dpage train --from acme/lstm --out acme/new` does
    dpage.load("acme/lstm")
    shared.rename("acme/lstm")
    dpage.load("acme/lstm")
    assert len(mock_hub.asked) == 2


def test_what_is_missing_or_no_model_of_ours_is_named(shared, mock_hub):
    with pytest.raises(DpageError, match=r"^modles/mine: no such folder, and .* go online once"):
        dpage.load("modles/mine")
    with pytest.raises(DpageError, match=r"^acme/lstm: is an LSTM"):
        dpage.train("pairs.tsv", "model", base="acme/lstm")
    (shared / "weights.safetensors").rename(shared / "model.safetensors")
    mock_hub.repositories["acme/base"] = shared
    with pytest.raises(DpageError, match=r"no model of dpage's; .* --from acme/base$"):
        dpage.load("acme/base")
    assert starting_point("acme/base", {}) == {"base": "acme/base"}


@pytest.mark.parametrize(
    ("status", "code", "remedy"),
    [
        (401, "GatedRepo", "is gated; accept its terms .* log in"),
        (403, "GatedRepo", "is gated; accept its terms .* log in"),
        (403, "", "refused access .* log in"),
        (429, "", "too many requests .* wait"),
        (503, "", "is not working .* wait"),
        (401, "RepoNotFound", "check the name or, if it is private, log in"),
    ],
)
def test_a_refusal_by_the_hub_says_what_to_do(monkeypatch, tmp_path, status, code, remedy):
    class Hub(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(status)
            self.send_header("X-Error-Code", code)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Hub) as hub:
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr("huggingface_hub.constants.HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        monkeypatch.setattr("huggingface_hub.constants.HF_HUB_DISABLE_TELEMETRY", True)
        monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
        monkeypatch.setattr(
            "huggingface_hub.constants.ENDPOINT", f"http://127.0.0.1:{hub.server_port}"
        )
        threading.Thread(target=hub.serve_forever, args=[0.01], daemon=True).start()
        with pytest.raises(DpageError, match=f"^acme/model: .*{remedy}"):
            dpage.load("acme/model")
        with pytest.raises(DpageError, match=f"^acme/model: .*{remedy}"):
            dpage.train("pairs.tsv", tmp_path / "model", base="acme/model")
        hub.shutdown()
