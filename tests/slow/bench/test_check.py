"""That `dpage bench --check` passes sound code, and names each fault that is planted in it."""

import json
import warnings

import pytest
import torch
from typer.testing import CliRunner

from dpage import DpageError
from dpage.bench import check, trial
from dpage.cli import app
from dpage.experiments.paper.corpora.prepare import prepare_corpus
from dpage.models.lstm import network, recurrence
from dpage.training import loop
from dpage.training.optimiser import Optimiser


@pytest.fixture
def brief(monkeypatch):
    monkeypatch.setitem(check.SHORT, "epochs", 1)
    monkeypatch.setitem(check.SHORT, "epoch_batches", 4)


def test_every_kind_passes(monkeypatch, brief):
    monkeypatch.setattr(trial, "LEARNT", 0.999)  # so few steps teach little,
    monkeypatch.setattr(trial, "INT8", 0.3)  # and leave odds on the markers that search rules out
    done = CliRunner().invoke(app, ["bench", "--check"])
    report = json.loads(done.stdout)
    assert (report["faults"], done.exit_code) == ([], 0)
    assert tuple(report["models"]) == check.KINDS
    assert all("beam_score_error" in figures for figures in report["models"].values())
    assert report["libraries"]["torch"].startswith(torch.__version__.partition("+")[0])


def faults():
    return {fault.split()[1] for fault in check.run(("seq2seq",))["faults"]}


def test_a_wrong_kernel_is_found(monkeypatch, brief):
    def run(*given):
        outputs, state = sound(*given)
        wrong = torch.backends.mkldnn.enabled and isinstance(outputs, torch.Tensor)
        return outputs + wrong if wrong else outputs, state

    sound = recurrence.run
    for module in (network, recurrence):
        monkeypatch.setattr(module, "run", run)
    assert faults() >= {"gradient_error", "beam_score_error", "sample_score_error"}


def test_an_optimiser_that_does_nothing_is_found(monkeypatch, brief):
    monkeypatch.setattr(Optimiser, "step", lambda *_: None)
    assert faults() == {"trained_over_untrained_loss"}


def test_a_resume_that_loses_its_weights_or_its_place_is_found(monkeypatch, brief):
    sound = loop.load_checkpoint
    monkeypatch.setattr(loop, "load_checkpoint", lambda path, _: sound(path, {}))
    assert "resumed_loss_error" in faults()
    monkeypatch.setattr(loop, "load_checkpoint", lambda *_: loop.Progress())
    assert "steps_lost_or_repeated" in faults()


def test_errors_and_an_unusable_gpu_fail_the_command_after_its_report(monkeypatch):
    monkeypatch.setattr(check, "default_device", lambda: trial.CPU)
    monkeypatch.setattr(check, "gpu_is_there", lambda: True)
    monkeypatch.setattr(check, "gpu_fault", lambda _: "the driver is too old")
    monkeypatch.setattr(check, "_settings", lambda *_: 1 / 0)
    done = CliRunner().invoke(app, ["bench", "--check"])
    assert isinstance(done.exception, DpageError) and "too old" in str(done.exception)
    for figures in json.loads(done.stdout)["models"].values():
        assert figures["traceback"][-1].startswith("ZeroDivisionError")


def test_waits_are_counted_in_the_second_update_alone(monkeypatch, tmp_path):
    modes, data = ["default"], tmp_path / "data"

    def step(*_):
        for _ in range(2 * (modes[-1] == "warn")):
            warnings.warn("called a synchronizing CUDA operation", stacklevel=1)

    monkeypatch.setattr(torch.cuda, "set_sync_debug_mode", modes.append)
    monkeypatch.setattr(Optimiser, "step", step)
    prepare_corpus(check.Toy(sources=56, valid=8, test=8), data, tmp_path)
    assert trial.Trial(check._settings("seq2seq", data), data, tmp_path, trial.CPU)._waits() == 2
    assert modes == ["default", "warn", "default"]
