import shutil
from functools import cache
from pathlib import Path

import pytest

from dpage.experiments.params import ParamsFile, merged, read_params
from dpage.experiments.plan import Plan

ROOT = Path(__file__).parents[3]
read = cache(read_params)


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("CUDA_VISIBLE_DEVICES", "OMP_NUM_THREADS", "MKL_NUM_THREADS"):  # a job sets them
        monkeypatch.setenv(name, "1" * name.endswith("THREADS"))


@pytest.fixture
def shipped():
    return read(ROOT / "params.yaml")


@pytest.fixture
def planned(shipped):
    """Plans params.yaml with some edits, and with `config` as Snakemake's --config."""

    def plan(config=None, **edits):
        values = merged(shipped.values, {"preset": "smoke"} | edits)
        return Plan(ParamsFile(Path("params.yaml"), values, shipped.lines), config or {})

    return plan


@pytest.fixture
def english_texts():
    """As a checkout has them, so that `quick` has the target `english`."""
    return shutil.copytree(ROOT / "workflow/english", Path("workflow/english"))


@pytest.fixture
def names():
    return lambda plan, stage, target="all": {
        job.name for job in plan.jobs_of(target) if job.stage.name == stage
    }
