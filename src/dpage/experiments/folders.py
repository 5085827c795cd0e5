"""Where finished jobs are kept, and finding one by its fingerprint."""

import shutil
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from dpage.errors import DpageError
from dpage.experiments import manifests
from dpage.experiments.jobs import fingerprint_in
from dpage.experiments.manifests import MANIFEST
from dpage.experiments.stages import PHASES, STAGES, Stage
from dpage.files import atomic

JOBS = Path("jobs")
SCRATCH = Path("scratch")  # for unfinished work: neither Snakemake nor DVC deletes from it
# DVC deletes whatever dvc.lock lacks from a folder that it owns, so it owns only these copies.
VERSIONED = Path(".versioned")


def job_folders(base: Path) -> Iterator[Path]:
    """Only those named as jobs are, since a user may keep files beside them."""
    return base.glob(f"*/*/*-{'[0-9a-f]' * manifests.DIGITS}/")


class Finished:
    """The jobs on disk, by their names. Each folder's checksums are read once.

    A folder is *sound* if its files are those of its manifest, and its inputs those that it read.
    """

    def __init__(self) -> None:
        self._damage: dict[Path, str | None] = {}
        self._outdated: dict[Path, str | None] = {}

    @cached_property
    def folders(self) -> dict[str, list[Path]]:
        """By fingerprint alone, so that giving a corpus or an ablation another name is free."""
        found: dict[str, list[Path]] = {}
        for base in (JOBS, *(VERSIONED / phase for phase in PHASES)):
            for folder in sorted(job_folders(base)):
                if (folder / MANIFEST).exists():
                    found.setdefault(fingerprint_in(folder.name), []).append(folder)
        return found

    def damage(self, name: str) -> str | None:
        """What is wrong with the job's own folder, which then has to be made again."""
        return self._checked(JOBS / name) if JOBS / name in self._copies(name) else None

    def find(self, name: str) -> Path | None:
        """Its own folder or, if it has none, a sound copy such as `dvc pull` brings."""
        copies = [JOBS / name] if JOBS / name in self._copies(name) else self._copies(name)
        return next((folder for folder in copies if not self._checked(folder)), None)

    def outdated(self, name: str) -> str | None:
        """Which input has changed under a copy of the job, if any has."""
        return next(filter(None, map(self._changed_input, self._copies(name))), None)

    def spare(self, name: str) -> Path | None:
        """A sound copy of a model, to be copied back in place of training it again."""
        copies = [SCRATCH / name, *self._copies(name)] if _stage(name).resumes else []
        return next((folder for folder in copies if not self._checked(folder)), None)

    def require(self, name: str) -> Path:
        if folder := self.find(name):
            return folder
        fault = self.damage(name) or self.outdated(name) or f"{JOBS / name} is missing"
        raise DpageError(f"{fault}; run the workflow again, which makes it anew")

    def _copies(self, name: str) -> list[Path]:
        return self.folders.get(fingerprint_in(name), [])

    def _checked(self, folder: Path) -> str | None:
        if folder not in self._damage:
            self._damage[folder] = manifests.damage(folder)
        return self._damage[folder] or self._changed_input(folder)

    def _changed_input(self, folder: Path) -> str | None:
        if folder not in self._outdated:
            inputs = (manifests.read_manifest(folder / MANIFEST) or {}).get("inputs", {})
            changes = (self._change(name, read) for name, read in inputs.items())
            change = next(filter(None, changes), None)
            self._outdated[folder] = change and f"{folder} is out of date: its input {change}"
        return self._outdated[folder]

    def _change(self, name: str, read: str) -> str | None:
        """How an input differs from what was read of it, or will once the workflow has made it."""
        if present := self.find(name) or self.spare(name):
            return f"{name} has changed" if contents(present) != read else None
        # A model records its seconds, so it never comes out the same. Any other job that is
        # merely lost should, and if it does not, `require` stops whatever would build on it.
        differs = _stage(name).resumes or self.outdated(name)
        return f"{name} has to be made again" if differs else None


def _stage(name: str) -> Stage:
    return next(stage for stage in STAGES.values() if name.startswith(f"{stage.root}/"))


def publish(source: Path, folder: Path, manifest: Path | None = None) -> None:
    """Copy a finished job. Each file arrives by a rename, and the manifest last of all."""
    manifest = manifest or folder / MANIFEST
    manifest.unlink(missing_ok=True)
    names = (manifests.read_manifest(source / MANIFEST) or {}).get("files", ())
    for name, path in [*((name, folder / name) for name in names), (MANIFEST, manifest)]:
        with atomic(path) as partial:
            shutil.copyfile(source / name, partial)


def contents(folder: Path) -> str:
    """One fingerprint for all the files of a finished job, as its manifest lists them."""
    return manifests.fingerprint((manifests.read_manifest(folder / MANIFEST) or {}).get("files"))
