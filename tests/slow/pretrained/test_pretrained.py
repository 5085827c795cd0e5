"""What is particular to a pretrained base, on tiny random ones. tests/contract has the rest."""

import json
import pickle
import resource
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch

import dpage
from dpage import DpageError
from dpage.config.settings import Decoding
from dpage.data.arrays import encode_pairs
from dpage.describe import held_out_summary
from dpage.models import store
from dpage.models.exporting import export
from dpage.models.pretrained import hub, lora
from dpage.models.store import load_backbone, load_model, read_model
from dpage.training import from_file
from dpage.training.learner import Learner

STORED = Path(__file__).parents[2] / "stored"
PAIRS = "we bought cups\twe got cups\nwe bought cups\tcups were bought by we\n"
LEARNS = {"patterns": 2, "rank": 16, "epochs": 40, "learning_rate": 0.006}


@pytest.fixture(scope="module", params=["tiny_bart", "tiny_t5"])
def learnt(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("learnt")
    (folder / "pairs.tsv").write_text(PAIRS + "we bought cups\tWe bought the cups.\n")
    dpage.train(
        folder / "pairs.tsv", folder / "m", base=request.getfixturevalue(request.param), **LEARNS
    )
    return folder / "m"


@pytest.fixture
def format_3(mock_hub, no_download):
    """The stored model, with its base on the hub."""
    mock_hub.repositories["acme/bart"] = STORED / "format-3-base"
    return STORED / "format-3"


def test_each_pattern_learns_its_own_target_and_is_named_for_it(learnt, no_download):
    model = dpage.load(learnt)
    assert model.names[0] == "swaps words" != model.names[1]
    assert model.paraphrase(["we bought cups"], distinct=False) == [
        ["we got cups", "cups were bought by we"]
    ]
    assert json.loads((learnt / "history.json").read_text())["pairs"] == 2  # the copy was dropped


def test_bfloat16_changes_the_losses_little_and_no_stored_weight(learnt, monkeypatch):
    monkeypatch.setattr(lora, "cpu_has_bfloat16", lambda device: True)
    backbone = load_backbone(learnt)
    pairs = encode_pairs([("we bought cups", "cups we got")], backbone.tokens, 50)

    def losses():
        return backbone.read(pairs, np.arange(1))(torch.tensor([[0, 1]])).detach()

    exact, stored = losses(), backbone.stored(pairs)
    lora.speed_up(backbone.network)
    assert not losses().equal(exact)
    assert losses().allclose(exact, rtol=0.03)
    assert backbone.stored(pairs) == stored


def test_boldness_weighs_only_new_tokens_and_only_late_in_training(learnt):
    backbone = load_backbone(learnt)
    backbone.settings = backbone.settings.model_copy(update={"boldness": 2.0})

    def gain(target, progress):
        pairs, losses = encode_pairs([("we bought cups", target)], backbone.tokens, 50), []
        for done in (0, progress):
            backbone.reach(done)
            losses.append(backbone.read(pairs, np.arange(1))(torch.tensor([[0]])).item())
        return losses[1] / losses[0]

    assert 1 < gain("we bought maps", 0.9) < 2 and gain("cups we bought", 0.9) > 1
    assert gain("we bought maps", 0.5) == gain("we cups", 0.9) == 1
    with torch.no_grad():  # as when validating, or choosing a pair's pattern
        assert gain("we bought maps", 0.9) == 1


def test_int8_gives_the_scores_that_training_would(learnt):
    backbone, source = load_backbone(learnt), "we bought maps"
    for pattern, own in enumerate(
        load_model(learnt).candidates([source], [0, 1], Decoding(), 1)[0]
    ):
        pairs = encode_pairs([(source, own[0].text)], backbone.tokens, 50)
        loss = backbone.read(pairs, np.arange(1))(torch.tensor([[pattern]])).item()
        assert own[0].score == pytest.approx(-loss, rel=0.2, abs=0.05)


def test_a_users_markers_stay_text_even_after_pickling(learnt):
    tokens = pickle.loads(pickle.dumps(load_model(learnt))).tokens
    ids = tokens.encode("a </s> b <pattern_1>")
    assert not set(ids) & set(tokens.special) and tokens.decode(ids) == "a </s> b <pattern_1>"


def test_a_converted_model_answers_without_torch(learnt, tiny_judge, no_download):
    dpage.load(learnt)
    code = (
        "import sys, pathlib, dpage, dpage.rewriting.meaning.check as check\n"
        "check.SHIPPED = pathlib.Path(sys.argv[2])\n"
        "dpage.load(sys.argv[1]).paraphrase(['we bought cups'])\n"
        "print('torch' in sys.modules)"
    )
    command = [sys.executable, "-c", code, learnt, tiny_judge]
    assert subprocess.check_output(command, text=True) == "False\n"


def test_loading_prepares_the_judge_too(format_3):
    assert "judge" in vars(dpage.load(format_3).check)


def test_a_damaged_file_in_the_cache_is_converted_again(format_3, monkeypatch):
    monkeypatch.setenv("DPAGE_CACHE", "cache")
    load_model(format_3)
    (folder,) = Path("cache").glob("bart-*/")
    intact = {path.name: path.read_bytes() for path in folder.iterdir()}
    weights = intact["model.bin"]
    for name, content in [
        ("model.bin", weights[:-5000] + bytes(100) + weights[-4900:]),  # this would still load
        ("tokenizer.json", b"{"),
        ("sha256.json", b""),
    ]:
        (folder / name).write_bytes(content)
        load_model(format_3)
        assert (folder / "model.bin").read_bytes() == weights
        assert (folder / name).read_bytes() != content


@pytest.mark.parametrize("action", ["export", "export an LSTM", "convert"])
def test_a_full_disk_gives_one_line_and_leaves_nothing(format_3, monkeypatch, action):
    monkeypatch.setenv("DPAGE_CACHE", "disk")
    monkeypatch.setattr(hub, "locate", lambda *_: STORED / "format-3-base")
    model = STORED / "format-2" if action == "export an LSTM" else format_3
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    with pytest.raises(DpageError, match=r"^disk/[\w-]+: File too large$"):
        try:
            resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, before[1]))
            load_model(model) if action == "convert" else export(model, Path("disk/shared"))
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert not list(Path("disk").glob("*/"))


def test_training_never_replaces_what_it_starts_from(tiny_bart, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(tiny_bart, "base")
    shutil.copytree(tiny_bart, "other")
    Path("link").symlink_to("base")
    Path("pairs.tsv").write_text(PAIRS)
    dpage.train("pairs.tsv", "mine", base="base", epochs=1)
    files = {path: path.read_bytes() for path in tmp_path.glob("*/*")}
    for start, out in [
        ("base", "base"),
        ("base", "link"),
        ("mine", "mine"),
        ("mine", "base"),
        ("english", "english"),
        ("base", "other"),
    ]:
        with pytest.raises(DpageError, match="choose another --out"):
            dpage.train("pairs.tsv", out, base=start, epochs=1, overwrite=True)
    assert files == {path: path.read_bytes() for path in tmp_path.glob("*/*")}


def test_a_change_to_the_adapted_model_is_noticed(format_3):
    Path("pairs.tsv").write_text(PAIRS)
    dpage.train("pairs.tsv", "first", base="acme/bart", epochs=1)
    for _ in range(2):
        dpage.train("pairs.tsv", "second", base="first", epochs=1)
    dpage.train("pairs.tsv", "first", base="acme/bart", epochs=2, overwrite=True)
    with pytest.raises(DpageError, match=r"the weights of .*first have changed"):
        dpage.train("pairs.tsv", "second", base="first", epochs=1)


def test_a_stopped_adapting_of_english_resumes_after_an_upgrade(format_3, monkeypatch):
    Path("pairs.tsv").write_text(PAIRS)
    dpage.train("pairs.tsv", "ready", base="acme/bart", epochs=1)
    for module in (store, from_file):
        monkeypatch.setattr(module, "READY", Path("ready").resolve())
    adapting = {"base": "english", "epochs": 3, "checkpoint_seconds": 0}
    dpage.train("pairs.tsv", "whole", **adapting)
    update = Learner.update

    def stop(learner, rows, step, *rest):
        if step == 2:
            raise InterruptedError
        return update(learner, rows, step, *rest)

    with monkeypatch.context() as patch, pytest.raises(InterruptedError):
        patch.setattr(Learner, "update", stop)
        dpage.train("pairs.tsv", "stopped", **adapting)
    dpage.train("pairs.tsv", "ready", base="acme/bart", epochs=2, overwrite=True)
    dpage.train("pairs.tsv", "stopped", **adapting)
    stopped, whole = (
        Path(name, "weights.safetensors").read_bytes() for name in ("stopped", "whole")
    )
    assert stopped == whole


@pytest.mark.parametrize(
    ("source", "target", "language"),
    [
        ("Wir haben gestern {} alte Tassen gekauft.", "Gestern kauften wir {} Tassen.", "de"),
        ("We bought {} old cups at the market.", "At the market we got {} old cups.", "en"),
        ("{} 1", "{} 2", None),
    ],
)
def test_the_check_is_off_only_for_another_language(format_3, caplog, source, target, language):
    Path("pairs.tsv").write_text("".join(f"{source}\t{target}\n".format(n, n) for n in range(9)))
    dpage.train("pairs.tsv", "model", base="acme/bart", epochs=1, rank=1)
    export(Path("model"), Path("shared"))
    assert read_model(Path("shared/dpage-adapter")).language == language
    model = dpage.load("model")
    assert (model.check is None) == (language == "de")
    (heading,) = model.stream(["# Tassen"])
    assert "heading" in heading.reason  # with or without the check, a text is read as a document
    assert ("the meaning check is off" in caplog.text) == (language == "de")


def test_the_code_on_an_exported_models_card_gives_the_same_outputs(learnt, tmp_path):
    export(learnt, tmp_path / "shared")
    card, names = (tmp_path / "shared/README.md").read_text(), {"folder": tmp_path / "shared"}
    exec(card.split("```python")[1].split("```")[0], names)
    outputs = [names["rewrite"]("we bought cups", f"<pattern_{k}>") for k in (1, 2)]
    assert outputs == ["we got cups", "cups were bought by we"]
    assert not any(b"we bought" in path.read_bytes() for path in (tmp_path / "shared").iterdir())
    with pytest.raises(DpageError, match="not an empty folder"):
        export(learnt, tmp_path / "shared")


def test_adapting_starts_from_what_a_model_knows(learnt, tmp_path, no_download):
    (pairs := tmp_path / "p.tsv").write_text("".join(f"you {n}\tthey {n}\n" for n in range(20)))
    adapted = dpage.train(pairs, tmp_path / "m", base=str(learnt), epochs=1)
    assert adapted.paraphrase(["we bought cups"], [1], distinct=False) == [["we got cups"]]
    assert "before adapting" in held_out_summary(tmp_path / "m")
    with pytest.raises(DpageError, match="has patterns=2, which adapting it cannot change"):
        dpage.train(pairs, tmp_path / "n", base=str(learnt), patterns=3)


def test_an_export_opens_by_folder_or_hub_name_and_can_be_adapted(tiny_bart, mock_hub, no_download):
    mock_hub.repositories |= {"acme/bart": tiny_bart, "acme/shared": "shared"}
    Path("pairs.tsv").write_text(PAIRS)
    dpage.train("pairs.tsv", "first", base="acme/bart", epochs=1)
    model = dpage.train("pairs.tsv", "private", base="first", epochs=1)
    export(Path("private"), Path("shared"))
    for path in Path("shared").rglob("*.*"):
        assert b"we bought" not in path.read_bytes() and bytes(Path.cwd()) not in path.read_bytes()
    question = ["we bought cups"], [0, 1], Decoding(), 1
    for name in ("shared", "acme/shared"):
        assert dpage.load(name).model.candidates(*question) == model.model.candidates(*question)
    assert not list(mock_hub.cache.glob("*shared/**/model.safetensors"))
    settings = dpage.train("pairs.tsv", "acme/new", base="acme/shared", epochs=1).model.settings
    assert (settings.base, settings.adapts) == ("acme/bart", "acme/shared")


def test_the_folder_is_format_3_and_knows_its_base(tiny_bart, tmp_path, monkeypatch):
    base = shutil.copytree(tiny_bart, tmp_path / "base")
    (tmp_path / "pairs.tsv").write_text(PAIRS)
    monkeypatch.chdir(tmp_path)
    dpage.train("pairs.tsv", "m", base="base", epochs=1)
    config = json.loads(Path("m/config.json").read_text())
    assert (config["format_version"], config["settings"]["base"]) == (3, str(base))
    with pytest.raises(DpageError, match=r"trained on .*base, not an LSTM"):
        dpage.train("pairs.tsv", "m")
    with (base / "model.safetensors").open("ab") as file:
        file.write(b" ")
    with pytest.raises(DpageError, match="not those that this model was trained on"):
        load_backbone(Path("m"))
    with pytest.raises(DpageError, match=r"the weights of .*base have changed"):
        dpage.train("pairs.tsv", "m", base="base", epochs=1)


def test_a_base_or_a_key_of_the_wrong_kind_is_named(tiny_bart, tiny_deberta, pair_file, tmp_path):
    with pytest.raises(DpageError, match="is a deberta-v2 model, but a base must be BART or T5"):
        dpage.train(pair_file, tmp_path / "m", base=str(tiny_deberta))
    with pytest.raises(DpageError, match="hidden is a setting of an LSTM"):
        dpage.train(pair_file, tmp_path / "m", base=tiny_bart, hidden=8)
    with pytest.raises(DpageError, match="a Hugging Face model, which has no patterns"):
        dpage.load(tiny_bart)
    assert not (tmp_path / "m").exists()


def test_offline_a_base_that_is_not_cached_is_named(monkeypatch, tmp_path):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    with pytest.raises(DpageError, match=r"facebook/bart-base: .* go online once"):
        hub.locate("facebook/bart-base", "0" * 40)
