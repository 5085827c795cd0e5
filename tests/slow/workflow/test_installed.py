"""From a wheel and from a git URL, in a new environment that borrows only the dependencies."""

import json
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]
PIP = ["-m", "pip", "--quiet"]
OFFLINE = ["--no-deps", "--no-build-isolation", "--no-index"]


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_installed_copy_trains_paraphrases_and_lays_out_the_workflow(
    new_project, pair_file, tmp_path, monkeypatch, origin
):
    monkeypatch.delenv("PYTHONPATH", raising=False)  # which could lead to the checkout
    project = new_project()
    shutil.copytree(ROOT / "src", project.folder / "src")
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, project.folder)
    project.commit()
    run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "env")
    (packages,) = tmp_path.glob("env/lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    python, dpage = tmp_path / "env/bin/python", tmp_path / "env/bin/dpage"
    package = f"git+{project.folder.as_uri()}"
    if origin == "wheel":
        run(python, *PIP, "wheel", *OFFLINE, "-w", tmp_path, project.folder)
        (package,) = tmp_path.glob("*.whl")
    run(python, *PIP, "install", "--ignore-installed", *OFFLINE, package)
    shutil.rmtree(project.folder)

    assert run(python, "-c", "import dpage; print(dpage.__file__)").startswith(str(packages))
    assert not (tmp_path / "env/bin/snakemake").exists()
    assert len(list(packages.glob("dpage/english/*/weights.safetensors"))) == 2
    run(dpage, "train", pair_file, "--out=m", "--set=hidden=8", "--set=epochs=1", cwd=tmp_path)
    record = run(dpage, "paraphrase", "m", "--format=jsonl", input="hi\n", cwd=tmp_path)
    assert len(json.loads(record)["paraphrases"]) == 4

    command = run(dpage, "init", "my study", cwd=tmp_path).strip()
    run(f"{command} --until split_corpus", shell=True)
    assert list(tmp_path.glob("my study/jobs/data/toy/*/train.tsv"))
    assert (tmp_path / "my study/workflow/dvc.yaml").exists()
