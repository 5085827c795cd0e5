"""A target's folder under results/: whether it is up to date, and copying its jobs' files in."""

import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dpage.experiments import manifests
from dpage.experiments.experiment import MAIN, NotSupplied, Target, Unavailable
from dpage.experiments.folders import fingerprint_in, name_of, require_sound
from dpage.experiments.jobs import Job, with_upstream
from dpage.experiments.manifests import DIGITS, MANIFEST
from dpage.experiments.params import Preset, listed
from dpage.files import atomic


@dataclass(frozen=True)
class Results:
    target: Target
    preset: Preset
    last_jobs: list[Job]  # whose files they are
    refusal: Unavailable | None  # why the target cannot be made

    @property
    def folder(self) -> Path:
        name = self.target.name
        return Path("results", self.preset.params.preset, "" if name == MAIN else name)

    @property
    def fingerprint(self) -> str:
        return manifests.fingerprint([job.fingerprint for job in self.last_jobs])

    def exist(self) -> bool:
        return (self.folder / MANIFEST).exists()

    def settings(self) -> dict[str, Any]:
        """What the results rest on, so that a later run can say what has changed."""
        settings = self.preset.below(self.target.keys)
        for job in with_upstream(self.last_jobs):
            settings[f"revision of {job.stage.name}"] = job.stage.revision
            for path, checksum in job.checksums.items():
                settings[f"content of {'/'.join(Path(path).parts[-2:])}"] = checksum[:DIGITS]
        return settings

    def out_of_date(self) -> str | None:
        """Why the files are not those of the present settings. None also if there are none."""
        if not self.exist():
            return None
        if self.refusal and not isinstance(self.refusal, NotSupplied):
            return str(self.refusal)
        manifest = manifests.read_manifest(self.folder)
        if not manifest["files"]:  # it is damaged
            return manifests.changed_file(self.folder)
        if not any(name.endswith("tables.json") for name in manifest["files"]):
            return "an earlier release made it"
        if not self.refusal and manifest["fingerprint"] != self.fingerprint:
            changes = manifests.differences(manifest["settings"], self.settings())
            return listed(changes) or "it was made from other jobs"
        return manifests.changed_file(self.folder)

    def publish(self, jobs: list[Path]) -> None:
        """`jobs` are the folders of `last_jobs`. The manifest is written last."""
        require_sound(jobs)
        earlier = manifests.read_manifest(self.folder)["files"]
        (self.folder / MANIFEST).unlink(missing_ok=True)
        files = {}
        for job in jobs:
            for name, checksum in manifests.read_manifest(job)["files"].items():
                with atomic(self.folder / name) as partial:
                    shutil.copyfile(job / name, partial)
                files[name] = checksum
        for name in earlier.keys() - files.keys():  # a table that is no longer asked for
            if (self.folder / name).resolve().is_relative_to(self.folder.resolve()):
                (self.folder / name).unlink(missing_ok=True)
        inputs = {name_of(job): manifests.contents(job) for job in jobs}
        fingerprint = manifests.fingerprint(list(map(fingerprint_in, jobs)))
        facts = {"fingerprint": fingerprint, "settings": self.settings(), "inputs": inputs}
        manifests.write_manifest(self.folder, facts | {"files": files})
