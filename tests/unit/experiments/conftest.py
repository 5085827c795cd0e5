import shutil
from functools import cache
from pathlib import Path

import pytest

from dpage.experiments import no_effect
from dpage.experiments.params import ParamsFile, merged, read_params
from dpage.experiments.plan import Plan
from dpage.experiments.run import run_job
from dpage.experiments.specs import job_spec, spec_path
from dpage.files import write_json

ROOT = Path(__file__).parents[3]
FILES = {"shipped": ROOT / "params.yaml", "released": ROOT / "tests/stored/params-0.1.yaml"}
read = cache(read_params)


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("CUDA_VISIBLE_DEVICES", "OMP_NUM_THREADS", "MKL_NUM_THREADS"):  # a job sets them
        monkeypatch.setenv(name, "1" * name.endswith("THREADS"))
    monkeypatch.setattr(no_effect, "parse_params", _parse_once)


_parse_once = cache(no_effect.parse_params)


@pytest.fixture
def shipped():
    return read(FILES["shipped"])


@pytest.fixture
def planned():
    """Plans a file with some edits, and with `config` as Snakemake's --config."""

    def plan(file="shipped", config=None, **edits):
        original = read(FILES[file])
        values = merged(original.values, {"preset": "smoke"} | edits)
        return Plan(ParamsFile(Path("params.yaml"), values, original.lines), config or {})

    return plan


@pytest.fixture
def english_texts():
    """As a checkout has them, so that `quick` has the target `english`."""
    return shutil.copytree(ROOT / "workflow/english", Path("workflow/english"))


@pytest.fixture
def names():
    return lambda plan, stage, target="all": {
        job.name for job in plan.jobs_of(target) if job.stage == stage
    }


@pytest.fixture
def run():
    def run(plan, job, **changes):
        spec = job_spec(plan, job) | changes
        write_json(spec_path(spec), spec)
        run_job(spec_path(spec))
        return Path(spec["folder"])

    return run
