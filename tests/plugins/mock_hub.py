"""A fixture: the Hugging Face hub, as folders on this machine."""

from pathlib import Path
from types import SimpleNamespace

import pytest

from dpage.files import write_bytes

COMMIT = "c" * 40


@pytest.fixture
def mock_hub(monkeypatch, tmp_path):
    """`repositories` maps a name to a folder. The test runs in an empty folder."""
    from huggingface_hub.utils import filter_repo_objects

    site = SimpleNamespace(repositories={}, asked=[], cache=tmp_path / "hub-cache")

    def snapshot_download(name, *, allow_patterns, ignore_patterns, **_):
        site.asked.append(name)
        if name not in site.repositories:
            raise OSError("cannot connect")
        source, cached = Path(site.repositories[name]), f"models--{name.replace('/', '--')}"
        files = [str(path.relative_to(source)) for path in source.rglob("*") if path.is_file()]
        patterns = {"allow_patterns": allow_patterns, "ignore_patterns": ignore_patterns}
        folder = site.cache / cached / "snapshots" / COMMIT
        for file in filter_repo_objects(files, **patterns):
            write_bytes(folder / file, (source / file).read_bytes())
        write_bytes(site.cache / cached / "refs/main", COMMIT.encode())
        return str(folder)

    monkeypatch.setattr("huggingface_hub.snapshot_download", snapshot_download)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(site.cache))
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    return site
