"""The target `pretrained`, job by job, on a tiny random BART."""

import csv
import json
from contextlib import chdir
from pathlib import Path
from unittest.mock import patch

import pytest
import torch
from planned_jobs import make

import dpage
from dpage.config.settings import Decoding
from dpage.experiments.plan import load_plan
from dpage.experiments.pretrained.diverse_beam import DiverseBeam
from dpage.models.store import pretrained_network, read_model
from dpage.rewriting.meaning import check
from dpage.training import defaults

PARAMS = Path(__file__).parents[3] / "params.yaml"
PAIRS = [
    (f"{who} bought {kind} cups", target)
    for who in ("we", "you", "they")
    for kind in ("red", "old")
    for target in (f"{who} got {kind} cups", f"{kind} cups were bought by {who}")
]
TEST = [(f"{who} bought cups", f"{who} got cups") for who in ("we", "you", "they")]


@pytest.fixture(scope="module")
def made(tmp_path_factory, tiny_bart, tiny_judge):
    """The folder of each job, by stage and name, and of the results."""
    model = {"base": tiny_bart, "epochs": 12, "learning_rate": 0.01, "bf16": False}
    files = {"train": "train.tsv", "test": "test.tsv"}
    section = files | {"held_out": 1, "sources": 2, "model": model}
    with (
        chdir(tmp_path_factory.mktemp("study")),
        patch.object(check, "SHIPPED", tiny_judge),
        patch.object(defaults, "MAX_EPOCHS", 1),  # of the LSTM
        patch("dpage.experiments.pretrained.tables.RESAMPLES", 1),
        patch.dict("os.environ"),
    ):
        for name, pairs in zip(files.values(), (PAIRS, TEST), strict=True):
            Path(name).write_text("".join(f"{source}\t{target}\n" for source, target in pairs))
        plan = load_plan({"preset": "quick", "device": "cpu", "pretrained": section}, PARAMS)
        make(plan, "pretrained")
        folders = {
            (job.stage.name.removeprefix("pretrained_"), Path(job.label).name): plan.folder(job)
            for job in plan.jobs_of("pretrained")
        } | {"results": plan.results["pretrained"].folder}
        return {key: folder.resolve() for key, folder in folders.items()}


def read(folder, name):
    return json.loads((folder / name).read_bytes())


def test_the_systems_get_equal_training_and_twelve_candidates(made):
    with (made["results"] / "systems.csv").open(encoding="utf-8") as file:
        copying, _, *barts = csv.DictReader(file)
    assert [(row["pairs"], row["steps"]) for row in barts] == [("8", "12")] * 5
    assert [bool(row["agreement"]) for row in barts] == [False, False, False, True, True]
    assert float(copying["self_bleu"]) == 1
    for name in ("beam", "diverse", "sampling", "min", "measured"):
        rows = read(made["candidates", name], "candidates.json")["lists"]
        assert all(10 <= sum(map(len, row)) <= 12 for row in rows), name  # a loop is sifted out
    assert not any("cups" in path.read_text("utf-8") for path in made["results"].iterdir())


def test_the_outputs_are_those_of_a_user_whose_beam_starts_wide(made, no_download, monkeypatch):
    monkeypatch.setattr("dpage.rewriting.checked.NARROW_BEAM", 3)
    outputs = read(made["outputs", "outputs"], "outputs.json")
    for name, record, options in [
        ("seq2seq", outputs["systems"]["beam"], {}),
        ("measured", outputs["systems"]["measured"], {}),
        ("measured", outputs["whole"], {"min_meaning": 0}),
    ]:
        model, options = dpage.load(made["model", name] / "model"), options | {"documents": False}
        given = [[text for text in row if text] for row in record["given"]]
        assert any(given)
        assert model.paraphrase(record["sources"], beam=record["beam"], **options) == given
    assert len(record["sources"]) == len(TEST)
    alone = model.paraphrase(record["sources"], beam=record["beam"], distinct=False)
    assert alone == record["alone"]


@torch.no_grad()
def plain_diverse_beam(network, text, groups, penalty):
    """Vijayakumar et al.'s algorithm with one source at a time, and no cached states."""
    tokens = network.tokens
    source = torch.tensor([[*tokens.opening, *tokens.encode(text), tokens.end]])
    mask = torch.ones_like(source)
    memory, written, totals = (
        network.encode(source, mask),
        [[] for _ in groups],
        [0 for _ in groups],
    )
    for step in range(2 * source.shape[1] + 10):
        taken = torch.zeros(network.base.config.vocab_size)
        for group in (group for group in groups if tokens.end not in written[group]):
            so_far = torch.tensor([written[group]], dtype=torch.long)
            features = network.features(memory, mask, torch.tensor([0]), so_far)
            logits = network.logits(features[0, -1], slice(None))
            logits[list(tokens.special.keys() - ({tokens.end} if step else set()))] = -torch.inf
            scores = logits.log_softmax(0)
            word = int((scores - penalty * taken).argmax())
            taken[word] += 1
            written[group].append(word)
            totals[group] += float(scores[word])
    return sorted(zip(map(tokens.decode, written), totals, strict=True), key=lambda one: -one[1])


@pytest.mark.parametrize("penalty", [0, 1.5])
def test_diverse_beam_search_gives_what_the_plain_algorithm_does(made, penalty):
    stored = read_model(made["model", "seq2seq"] / "model")
    texts = ["you bought old red cups", "we bought cups"]  # so that one is padded
    found = DiverseBeam(stored).candidates(texts, [0], Decoding(diversity=penalty), 4)
    network = pretrained_network(stored).eval()
    for text, (own,) in zip(texts, found, strict=True):
        expected = plain_diverse_beam(network, text, range(4), penalty)
        assert own == [(output, pytest.approx(score, abs=1e-3)) for output, score in expected]
        assert (len({one.text for one in own}) > 1) == bool(penalty)
