import json
from itertools import count
from types import SimpleNamespace

import pytest

import dpage
from dpage.training import loop, timing
from dpage.training.learner import Learner

SMALL = {"hidden": 8, "vocabulary": 20, "epoch_batches": 4, "checkpoint_seconds": 0}


@pytest.fixture
def steps(monkeypatch):
    """The steps trained, on a clock by which each takes `steps.seconds`."""

    class Steps(list):
        seconds, now, stop_at = 5, 0, None

    seen, update, calls = Steps(), Learner.update, count()

    def timed(learner, rows, step, *rest):
        if next(calls) == seen.stop_at:
            raise InterruptedError
        seen.append(step)
        seen.now += seen.seconds
        return update(learner, rows, step, *rest)

    monkeypatch.setattr(Learner, "update", timed)
    monkeypatch.setattr(timing.time, "perf_counter", lambda: seen.now)
    return seen


def test_a_resume_on_a_slower_machine_keeps_to_the_steps_that_were_timed(
    pair_file, tmp_path, steps
):
    dpage.train(pair_file, tmp_path / "whole", minutes=1.25, **SMALL)
    planned = json.loads((tmp_path / "whole/history.json").read_text())["steps"]
    assert planned % 4 and 40 <= steps.now <= 75  # so it ends within an epoch, and in time
    steps.stop_at = 2 * len(steps) - 2
    with pytest.raises(InterruptedError):
        dpage.train(pair_file, tmp_path / "broken", minutes=1.25, **SMALL)
    steps.seconds = 50
    dpage.train(pair_file, tmp_path / "broken", minutes=1.25, **SMALL)
    assert len({path.read_bytes() for path in tmp_path.glob("*/weights.safetensors")}) == 1


def test_timing_leaves_no_trace_and_epochs_still_end_the_run(pair_file, tmp_path, steps, caplog):
    dpage.train(pair_file, tmp_path / "timed", minutes=5, epochs=1, **SMALL)
    assert "minutes has no effect: epochs=1 ends it sooner" in caplog.text
    dpage.train(pair_file, tmp_path / "plain", epochs=1, **SMALL)
    assert len({path.read_bytes() for path in tmp_path.glob("*/weights.safetensors")}) == 1


def test_a_log_that_can_show_no_bar_still_shows_progress(
    pair_file, tmp_path, steps, caplog, monkeypatch
):
    monkeypatch.setattr(loop, "time", SimpleNamespace(monotonic=lambda: steps.now))
    steps.seconds = loop.REPORT_SECONDS / 3
    with caplog.at_level("INFO", "dpage"):
        dpage.train(pair_file, tmp_path / "m", epochs=2, **SMALL)
    reports = [line for line in caplog.messages if line.startswith("batch ")]
    assert reports == ["batch 3 of at most 8", "batch 6 of at most 8"]
