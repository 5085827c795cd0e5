import os
import re
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
import yaml

from dpage.experiments.params import merged
from dpage.experiments.scaffold import lay_out

HERE = Path(__file__).parent
ROOT = HERE.parents[2]
FEW = {"depths": [2], "patterns": [2], "synthetic": []}  # the least that makes every table
COUNTED = "split_corpus|synthesise|train_model|decode|score|publish"


class Project:
    """A git repository that holds the workflow, driven by the real programs."""

    AS_TYPED = "snakemake --cores 8 --resources gpu=1 all"
    STOCK = "python -m snakemake all --cores 8 --resources gpu=1"

    def __init__(self, folder):
        self.folder = folder
        tools = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        names = {
            f"GIT_{who}_{what}": "test"
            for who in ("AUTHOR", "COMMITTER")
            for what in ("NAME", "EMAIL")
        }
        caches = {"DVC_NO_ANALYTICS": "1", "DVC_SITE_CACHE_DIR": str(folder.parent / "dvc")}
        self.environment = os.environ | names | caches | {"PATH": tools, "no_proxy": "127.0.0.1"}

    def run(self, command, ok=True):
        done = subprocess.run(
            command,
            shell=True,
            cwd=self.folder,
            env=self.environment,
            text=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        assert (done.returncode == 0) == ok, done.stdout[-6000:]
        self.output = done.stdout
        return done.stdout

    def jobs(self, command=f"{AS_TYPED} --dry-run"):
        """How many jobs of each kind the command starts, or would."""
        return Counter(
            re.findall(rf"(?m)^(?:local)?rule ({COUNTED})(?:_target)?:", self.run(command))
        )

    def make_quickly(self, *targets):
        return self.run(f"python '{ROOT / 'tests/plugins/planned_jobs.py'}' {' '.join(targets)}")

    def edit(self, **changes):
        path = self.folder / "params.yaml"
        path.write_text(yaml.safe_dump(merged(yaml.safe_load(path.read_text()), changes)))

    def one(self, pattern):
        (path,) = self.folder.glob(pattern)
        return path

    def contents(self, *folders):
        paths = (path for name in folders for path in (self.folder / name).rglob("*"))
        return {p.relative_to(self.folder): p.read_bytes() for p in paths if p.is_file()}

    def add_users_files(self):
        names = ["data/my_pairs.csv", "models/mine/config.json", "jobs/notes.txt"]
        names += ["results/smoke/notes.txt", "results/smoke/tables/mine.tex"]
        for path in (self.folder / name for name in names):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text("mine")

    def commit(self):
        self.run("git add -A && git add -f results; git commit -qm results")

    def clone(self, folder):
        subprocess.run(["git", "clone", "-q", self.folder, folder], check=True)
        return Project(folder)

    def copy(self, folder):
        return Project(shutil.copytree(self.folder, folder))

    def assert_complete(self, preset="smoke"):
        results = self.folder / "results" / preset
        names = [
            f"tables/table{n:02}.{kind}" for n in range(1, 13) for kind in ("csv", "md", "tex")
        ]
        names += [f"figures/figure{n}.{kind}" for n in (1, 2) for kind in ("png", "pdf")]
        assert all((results / name).stat().st_size for name in [*names, "report.html"])


@pytest.fixture(scope="session")
def new_project(tmp_path_factory):
    def make(**params):
        project = Project(tmp_path_factory.mktemp("workflow") / "my runs")
        lay_out(project.folder)
        (project.folder / ".dvc").mkdir()
        for name in (".dvc/config", ".dvc/.gitignore"):
            shutil.copy(ROOT / name, project.folder / name)
        project.edit(**FEW | {"preset": "smoke", "device": "cpu"} | params)
        project.run("git init -q && git add -A && git commit -qm start")
        return project

    return make


@pytest.fixture(scope="session")
def finished(new_project):
    """`smoke` on short lists, made by Snakemake alone. Tests change only copies of it."""
    project = new_project(device="auto")
    project.first = project.jobs(project.AS_TYPED)
    return project


@pytest.fixture
def copy(finished, tmp_path):
    return finished.copy(tmp_path / "a copy")
