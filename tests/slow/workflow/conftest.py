import os
import re
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
import yaml

from dpage.config.study import merged

ROOT = Path(__file__).parents[3]
AS_TYPED = "snakemake --cores 8 --resources gpu=1 all"
STOCK = "python -m snakemake all --cores 8 --resources gpu=1"


class Project:
    """A git repository that holds the workflow, driven by the real programs."""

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
        return done.stdout

    def jobs(self, command=f"{AS_TYPED} --dry-run"):
        """How many jobs of each kind the command starts, or would."""
        return Counter(
            re.findall(r": (preparing|training|decoding|scoring|writing) ", self.run(command))
        )

    def edit(self, **changes):
        path = self.folder / "params.yaml"
        path.write_text(yaml.safe_dump(merged(yaml.safe_load(path.read_text()), changes)))

    def commit(self):
        self.run("git add -A && git add -f results; git commit -qm results")

    def clone(self, folder):
        subprocess.run(["git", "clone", "-q", self.folder, folder], check=True)
        return Project(folder)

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
        for name in ("workflow", "profiles", "src"):
            shutil.copytree(ROOT / name, project.folder / name)
        (project.folder / ".dvc").mkdir()
        for name in (
            "Snakefile",
            "dvc.yaml",
            "params.yaml",
            ".gitignore",
            ".dvc/config",
            ".dvc/.gitignore",
        ):
            shutil.copy(ROOT / name, project.folder / name)
        project.edit(**{"preset": "smoke", "device": "cpu"} | params)
        project.run("git init -q && git add -A && git commit -qm start")
        return project

    return make


@pytest.fixture(scope="session")
def commands():
    return AS_TYPED, STOCK
