import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest
import safetensors.torch
import torch
from filelock import FileLock

import dpage
from dpage import DpageError
from dpage.training.learner import Learner

SMALL = {"hidden": 8, "layers": 2, "epochs": 2, "epoch_batches": 3, "checkpoint_seconds": 0}
PAPER = {"tokens": "words", "optimiser": "sgd", "schedule": "halve", "halve_from": 1}


class KilledError(Exception):
    pass


def weights(folder):
    return (folder / "weights.safetensors").read_bytes()


@pytest.fixture
def steps(monkeypatch):
    """The steps trained. `steps.before` maps a step to what happens, once, as it starts."""

    class Steps(list):
        pass

    seen, update = Steps(), Learner.update
    seen.before = {}

    def watched(self, rows, step, *rest):
        seen.before.pop(step, lambda _: None)(self)
        seen.append(step)
        return update(self, rows, step, *rest)

    monkeypatch.setattr(Learner, "update", watched)
    return seen


def kill(_):
    raise KilledError


def stopped(pair_file, folder, steps, at=2, **settings):
    steps.before[at] = kill
    with pytest.raises(KilledError):
        dpage.train(pair_file, folder, **SMALL | settings)


@pytest.mark.parametrize("settings", [{}, PAPER, {"model": "vae"}, {"model": "noise"}])
@pytest.mark.parametrize("at", [2, 3, 4])
def test_a_resumed_run_equals_an_unbroken_one(pair_file, tmp_path, steps, settings, at):
    stopped(pair_file, tmp_path / "broken", steps, at, **settings)
    dpage.train(pair_file, tmp_path / "broken", **SMALL | settings)
    assert steps == [0, 1, 2, 3, 4, 5]
    dpage.train(pair_file, tmp_path / "whole", **SMALL | settings)
    assert weights(tmp_path / "broken") == weights(tmp_path / "whole")


def test_sigkill_at_twenty_random_moments_changes_nothing(pair_file, tmp_path):
    script = Path(__file__).with_name("kill_at_random.py")
    done = subprocess.run([sys.executable, script, pair_file, tmp_path], capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    assert [weights(folder) for folder in tmp_path.glob("killed-*")] == [
        weights(tmp_path / "whole")
    ] * 20


def test_ctrl_c_saves_the_step_under_way(pair_file, tmp_path, steps):
    steps.before[1] = lambda _: signal.raise_signal(signal.SIGINT)
    with pytest.raises(KeyboardInterrupt):
        dpage.train(pair_file, tmp_path, **SMALL | {"checkpoint_seconds": 1000})
    dpage.train(pair_file, tmp_path, **SMALL)
    assert steps == [0, 1, 2, 3, 4, 5]


def test_a_save_that_fails_halfway_leaves_the_last_checkpoint(
    pair_file, tmp_path, steps, monkeypatch
):
    write = Path.write_bytes

    def disk_full(path, content):
        write(path, content[: len(content) // 2])
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        steps.before[4] = lambda _: patch.setattr(Path, "write_bytes", disk_full)
        with pytest.raises(OSError, match=r"No space.*checkpoint"):
            dpage.train(pair_file, tmp_path, **SMALL)
    dpage.train(pair_file, tmp_path, **SMALL)
    assert steps == [0, 1, 2, 3, 4, 4, 5]


def test_a_nan_ends_the_run_and_never_reaches_the_checkpoint(pair_file, tmp_path, steps):
    steps.before[4] = lambda learner: learner.network.bias.data.fill_(torch.nan)
    with pytest.raises(DpageError, match="loss turned nan in epoch 2"):
        dpage.train(pair_file, tmp_path, **SMALL)
    saved = safetensors.torch.load_file(tmp_path / "dpage-training" / "checkpoint.safetensors")
    assert all(tensor.isfinite().all() for tensor in saved.values())


def test_changes_on_a_resume_are_named_and_refused(pair_file, tmp_path, steps):
    stopped(pair_file, tmp_path / "model", steps)
    with pytest.raises(DpageError, match="unfinished run, and patterns was 4 but is now 3"):
        dpage.train(pair_file, tmp_path / "model", **SMALL, patterns=3)
    other = tmp_path / "other.tsv"
    other.write_text(pair_file.read_text().replace("cups", "mugs"))
    with pytest.raises(DpageError, match="the pairs have changed"):
        dpage.train(other, tmp_path / "model", **SMALL)
    dpage.train(pair_file, tmp_path / "model", **SMALL)
    assert steps == [0, 1, 2, 3, 4, 5]


def test_a_finished_model_stays_until_its_replacement_is_finished(pair_file, tmp_path, steps):
    dpage.train(pair_file, tmp_path, **SMALL)
    first = weights(tmp_path)
    dpage.train(pair_file, tmp_path, **SMALL)
    assert len(steps) == 6
    with pytest.raises(DpageError, match=r"finished model, and seed was 1 .* --overwrite"):
        dpage.train(pair_file, tmp_path, **SMALL, seed=2)
    stopped(pair_file, tmp_path, steps, seed=2, overwrite=True)
    assert weights(tmp_path) == first
    dpage.train(pair_file, tmp_path, **SMALL, seed=2, overwrite=True)
    assert weights(tmp_path) != first
    assert len(steps) == 12


def test_a_users_own_files_are_not_overwritten(pair_file, tmp_path):
    (tmp_path / "config.json").write_text("mine")
    with pytest.raises(DpageError, match=r"holds config.json"):
        dpage.train(pair_file, tmp_path, **SMALL)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_second_run_into_one_folder_is_refused(pair_file, tmp_path):
    lock = FileLock(tmp_path / "dpage-training" / "lock")
    with lock, pytest.raises(DpageError, match="another process"):
        dpage.train(pair_file, tmp_path, **SMALL)


@pytest.mark.parametrize("settings", [["assignment=balanced"], ["batch_by=pairs", "batch=1"]])
def test_two_processes_make_the_same_updates_as_one(pair_file, tmp_path, settings):
    given = {key: str(value) for key, value in SMALL.items()} | {"dropout": "0"}
    given |= {"optimiser": "sgd", "learning_rate": "1", "assignment": "min"}
    given |= {"shortlist": "5"} | dict(setting.split("=") for setting in settings)
    launch = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2"]
    launch += ["--rdzv-backend=c10d", "--rdzv-endpoint=127.0.0.1:0", "--local-addr=127.0.0.1"]
    launch += ["-m", "dpage", "train", pair_file, "--out", tmp_path / "two"]
    launch += [f"--set={key}={value}" for key, value in given.items()]
    done = subprocess.run(launch, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    dpage.train(pair_file, tmp_path / "one", **given)
    one, two = (safetensors.torch.load(weights(tmp_path / name)) for name in ("one", "two"))
    torch.testing.assert_close(one, two, atol=1e-4, rtol=1e-4)
    assert json.loads((tmp_path / "two" / "history.json").read_text())["hardware"][:3] == "2 ×"
