"""Choosing a device. Every GPU here is a mock."""

import os
import shutil
from contextlib import suppress
from functools import cache
from unittest.mock import Mock

import numpy as np
import pytest
import torch

from dpage import DpageError
from dpage.config.settings import Decoding
from dpage.data.batches import longest_first
from dpage.experiments import gpus, run
from dpage.experiments.paper import stages
from dpage.models import device
from dpage.models.device import default_device, tf32
from dpage.training.learner import Learner

# What `is_available` says, and what the first kernel raises.
UNUSABLE = {
    "a CPU build": (False, AssertionError("Torch not compiled with CUDA enabled")),
    "an old driver": (False, RuntimeError("The NVIDIA driver on your system is too old")),
    "an old card": (True, RuntimeError("CUDA error: no kernel image is available\nAdvice")),
}
SWITCH = torch.backends.cuda.matmul


@pytest.fixture(autouse=True)
def fresh_process(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "environ", os.environ.copy() | {"CUDA_VISIBLE_DEVICES": "0"})
    for module, name in ((device, "_best_device"), (gpus, "visible_gpus")):
        monkeypatch.setattr(module, name, cache(getattr(module, name).__wrapped__))


@pytest.fixture(params=UNUSABLE)
def cause(request, monkeypatch):
    available, error = UNUSABLE[request.param]
    monkeypatch.setattr(torch.cuda, "is_available", lambda: available)
    monkeypatch.setattr(torch, "ones", Mock(side_effect=error))
    return str(error).splitlines()[0]


@pytest.fixture
def job(monkeypatch, tmp_path):
    """Runs a stage that only chooses its device, and returns that."""
    chosen = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(run, "resolve_name", lambda _: choose)

    def choose(out):
        chosen.append(default_device().type)

    def job(asked):
        run.run_job(stages.TRAIN, tmp_path / asked, {}, {}, asked)
        return chosen.pop()

    return job


def test_a_gpu_that_is_asked_for_and_cannot_be_used_is_an_error(cause, job):
    with pytest.raises(DpageError, match=rf"params.yaml: device is cuda, but .*\({cause}\)"):
        job("cuda")
    with pytest.raises(DpageError, match=rf"cuda:1, but .*\({cause}\)"):
        default_device("cuda:1")


def test_otherwise_it_is_one_warning(cause, job, caplog):
    assert job("auto") == default_device().type == "cpu"
    [warning] = caplog.messages
    assert "running on the CPU" in warning and cause in warning


def test_a_job_on_the_cpu_tries_no_gpu(monkeypatch, job, caplog):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert job("cpu") == "cpu" and not caplog.messages


@pytest.mark.parametrize("asked", ["auto", "cuda"])
def test_a_gpu_that_works_is_taken(monkeypatch, job, caplog, asked):
    monkeypatch.setattr(torch, "ones", Mock())
    assert job(asked) == "cuda" and not caplog.messages


@pytest.mark.parametrize("cause", ["an old card"], indirect=True)
def test_no_process_of_torchrun_falls_back_alone(cause):
    os.environ["LOCAL_RANK"] = "3"
    with pytest.raises(DpageError, match="cuda:3"):
        default_device()


def test_a_cpu_build_beside_a_gpu_is_named(monkeypatch, caplog):
    del os.environ["CUDA_VISIBLE_DEVICES"]
    monkeypatch.setattr(gpus, "version", lambda _: "2.13.0+cpu")
    monkeypatch.setattr(shutil, "which", lambda _: None)
    assert gpus.gpus_for("auto") == [] and not caplog.messages
    monkeypatch.setattr(shutil, "which", lambda name: name)
    assert gpus.gpus_for("auto") == [] and "built without CUDA" in caplog.text
    with pytest.raises(DpageError, match="built without CUDA"):
        gpus.gpus_for("cuda")


def test_tf32_is_on_for_both_passes_validation_and_search(tiny):
    built, seen = tiny(), []
    built.network.key.register_forward_hook(lambda *_: seen.append(SWITCH.fp32_precision))
    built.network.key.weight.register_hook(lambda _: seen.append(SWITCH.fp32_precision))
    learner = Learner(built.backbone, built.pairs)
    learner.update(longest_first(built.pairs, np.arange(3)), 0, 0.0)
    learner.validate(built.pairs)
    built.model.candidates(["a b"], [0], Decoding(), 1)
    assert seen == ["tf32"] * 4


@pytest.mark.parametrize(("before", "within"), [("none", "tf32"), ("ieee", "ieee")])
def test_tf32_keeps_the_callers_choice(request, before, within):
    request.addfinalizer(lambda: setattr(SWITCH, "fp32_precision", "none"))
    SWITCH.fp32_precision = before
    with suppress(KeyboardInterrupt), tf32():
        assert SWITCH.fp32_precision == within
        raise KeyboardInterrupt
    assert SWITCH.fp32_precision == before
