"""That the benchmark runs, and measures what it says. Nothing here depends on a time."""

import json
import os
import sys
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
import torch
from torch.utils.flop_counter import FlopCounterMode

from dpage.bench import eole, training, workflow
from dpage.bench.literal import literal_losses
from dpage.bench.training import useful_flop
from dpage.bench.workload import Workload
from dpage.data.arrays import Pairs, Ragged
from dpage.errors import DpageError
from dpage.models import device
from dpage.models.lstm.batch import make_batch
from dpage.models.lstm.vocabulary import SPECIALS
from dpage.training.objective import Objective

CPU = torch.device("cpu")
LOAD = Workload.on(CPU, small=True)
PEER = os.environ.get("DPAGE_EOLE")


def test_the_command_prints_its_ratios(cli):
    done = cli("bench", "--small")
    assert done.returncode == 0, done.stderr
    result = json.loads(done.stdout)
    for key in ("train_vs_literal", "share_of_peak", "k8_over_k1", "score_vs_sacrebleu"):
        assert result[key] > 0
    assert result["train_vs_eole"] is result["decode_vs_eole"] is None
    assert result["largest_bleu_difference"] < 1e-9


def test_each_ratio_sets_builds_of_one_precision_against_each_other(monkeypatch):
    """With a CPU's bfloat16 in place of a GPU's, and a clock that reads 1 for it, or else 4."""
    for module in (device, training):
        monkeypatch.setattr(module, "gpu_has_bfloat16", lambda _: True)
    monkeypatch.setattr(torch.backends.mkldnn, "enabled", False)  # not every CPU's has bfloat16
    types = {}

    def race(_, builds):
        for name, build in builds.items():

            def note(module, _, output, name=name):
                if isinstance(module, torch.nn.Linear):
                    types.setdefault(name, set()).add(output.dtype)

            with torch.nn.modules.module.register_module_forward_hook(note):
                build(0)
        return {name: [1 if types.get(name) == {torch.bfloat16} else 4] for name in builds}

    monkeypatch.setattr(Workload, "race", race)
    result = training.compare(LOAD)
    assert types["literal"] == {torch.bfloat16} and types["literal_float32"] == {torch.float32}
    assert result["train_vs_literal"] == result["train_vs_literal_float32"] == 1


@pytest.mark.parametrize(("gib", "pairs"), [(2, 16), (8, 64), (16, 256), (24, 512), (141, 2048)])
def test_the_batch_is_sized_to_the_cards_free_memory(monkeypatch, gib, pairs):
    monkeypatch.setattr(torch.cuda, "mem_get_info", lambda _: (gib << 30, 141 << 30))
    assert Workload.on(torch.device("cuda"), small=False).batch == pairs


def test_the_literal_build_has_our_losses_and_gradients():
    lstm, pairs = LOAD.backbone(LOAD.settings(dropout=0)), LOAD.pairs()
    network, rows = lstm.network, LOAD.batches(pairs)[0]
    batch = make_batch(pairs, rows, CPU)
    ours, winners = Objective(lstm)(pairs, rows)
    assert len(winners.unique()) > 1

    def with_gradients(losses):
        return losses, torch.autograd.grad(losses.mean(), list(network.parameters()))

    torch.testing.assert_close(with_gradients(literal_losses(network, batch)), with_gradients(ours))


@pytest.mark.parametrize("changes", [{}, {"patterns": 2, "layers": 3}])
def test_useful_flop_is_what_torch_counts_without_padding(changes, monkeypatch):
    monkeypatch.setattr(torch.backends.mkldnn, "enabled", False)  # its LSTM hides the products
    rows = np.arange(6)
    sources, targets = (Ragged.of(SPECIALS + np.arange(6 * n), [n] * 6) for n in (5, 7))
    pairs, settings = Pairs(sources, targets, rows, rows), LOAD.settings(**changes)
    objective = Objective(LOAD.backbone(settings))
    aten = torch.ops.aten
    in_place = {aten.addmm_: lambda _, left, right, **__: 2 * left[0] * left[1] * right[1]}
    with FlopCounterMode(display=False, custom_mapping=in_place) as counter:
        objective(pairs, rows)[0].sum().backward()
    counts = counter.get_flop_counts()["Global"]
    in_weights = counts[aten.mm] + counts[aten.addmm] + counts[aten.addmm_]  # attention is bmm
    # The encoder's first state is a constant, so torch computes no gradient for it.
    spared = 2 * len(rows) * settings.layers * 4 * settings.hidden**2
    assert useful_flop(settings, LOAD.words, pairs, rows) == in_weights + spared


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        (None, "cannot be run"),
        ("exit 0", "it gave no answer"),
        ("echo hello", "it gave no answer"),
        ("echo first >&2; echo last >&2; exit 1", "could not run eole: last$"),
    ],
)
def test_what_is_not_a_python_is_refused(tmp_path, script, cause):
    python = tmp_path / "python"
    if script:
        python.write_text(f"#!/bin/sh\n{script}\n")
        python.chmod(0o755)
    with pytest.raises(DpageError, match=cause):
        eole.compare(LOAD, python)


@pytest.mark.skipif(find_spec("eole") is not None, reason="this Python has eole")
def test_a_python_without_eole_is_refused():
    with pytest.raises(DpageError, match="No module named 'eole'"):
        eole.compare(LOAD, Path(sys.executable))


@pytest.mark.skipif(not PEER, reason="DPAGE_EOLE names no Python that has eole")
def test_eole_trains_and_decodes_a_model_of_our_size():
    result = eole.compare(LOAD, Path(PEER))
    assert result["train_vs_eole"] > 0 and result["decode_vs_eole"] > 0
    assert result["seq2seq_parameters"]["eole"] == result["seq2seq_parameters"]["dpage"]


def test_the_workflows_host_minutes_are_the_sum_of_its_parts():
    result = workflow.compare(small=True)
    parts = result["host_minutes_by_part"]
    assert parts.keys() == {"ordering", "assignment", "text_and_choice", "starting"}
    assert result["host_minutes"] == pytest.approx(sum(parts.values()))
    assert 0 < result["moved_minutes_on_8_cores"] < sum(result["moved_minutes_by_part"].values())
