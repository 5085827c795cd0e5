"""params.yaml as jobs, and which of them and of the results are on disk. It writes nothing."""

from base64 import b64encode
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from dpage.experiments import manifests
from dpage.experiments.folders import Finished, contents
from dpage.experiments.jobs import Job, fingerprint_in, upstream
from dpage.experiments.manifests import MANIFEST
from dpage.experiments.paper.planner import CONTENT
from dpage.experiments.paper.targets import MAIN, TARGETS
from dpage.experiments.params import (
    PARAMS,
    Keys,
    ParamsFile,
    apply_preset,
    preset_names,
    read_params,
)
from dpage.experiments.stages import STAGES
from dpage.experiments.target import FORMATS, NotSupplied, Unavailable

MOST_LISTED = 8  # in one line


class Plan:
    def __init__(self, file: ParamsFile, overrides: Keys) -> None:
        self.file, self.overrides = file, overrides
        self.preset = apply_preset(file, preset_names(file, overrides)[0], overrides)
        self.params = self.preset.params
        self.results = Path("results", self.params.preset)
        self.finished = Finished()
        self.last_jobs: dict[str, Job] = {}  # of each target that can be made
        self.refusals: dict[str, str] = {}  # of the others
        self._not_supplied: set[str] = set()
        for name, target in TARGETS.items():
            try:
                self.last_jobs[name] = target.plan(self.params)
            except Unavailable as error:
                self.refusals[name] = str(error)
                if isinstance(error, NotSupplied):
                    self._not_supplied.add(name)
        self._upstream = {name: upstream(job) for name, job in self.last_jobs.items()}
        # Two targets may ask for equal work under different labels. The first label stands.
        self.jobs: dict[str, Job] = {}
        for job in self.every_job():
            self.jobs.setdefault(job.fingerprint, job)
        page = self.last_jobs[MAIN]
        self.last_jobs[MAIN] = replace(page, arguments=page.arguments | {"sections": self.sections})

    def every_job(self) -> list[Job]:
        """As each target asks for them, so equal work may be there twice."""
        return [job for jobs in self._upstream.values() for job in jobs]

    def name(self, job: Job) -> str:
        return self.jobs.get(job.fingerprint, job).name

    def jobs_of(self, target: str) -> list[Job]:
        """Each after its inputs, and without the last, which writes the results."""
        if target in self.refusals:
            raise Unavailable(self.refusals[target])
        return list(dict.fromkeys(self.jobs[job.fingerprint] for job in self._upstream[target]))

    def folder(self, job: Job) -> Path | None:
        """Where the job is, if it is finished and sound."""
        return self.finished.find(self.name(job))

    def to_run(self, jobs: list[Job]) -> list[Job]:
        unfinished = [job for job in jobs if not self.folder(job)]
        needed = {one.fingerprint for job in unfinished for one in job.inputs}
        return [j for j in unfinished if not STAGES[j.stage].on_demand or j.fingerprint in needed]

    def manifest(self, target: str) -> Path:
        return self.results / ("" if target == MAIN else target) / MANIFEST

    def settings_of(self, target: str) -> dict[str, Any]:
        """All that the target's results rest on, by which a manifest tells what has changed."""
        jobs = self._upstream[target]
        used = {key for job in jobs for key in job.chosen.origins.values()}
        settings = self.preset.below(TARGETS[target].keys)
        settings |= {key: value for key, value in self.preset.values.items() if key in used}
        for job in [*jobs, self.last_jobs[target]]:
            settings[f"revision of {job.stage}"] = STAGES[job.stage].revision
            if CONTENT in job.chosen.values:
                settings[f"{CONTENT} of {job.label.split('/')[0]}"] = job.chosen.values[CONTENT]
        for name, shown in self.sections.items() if target == MAIN else ():
            settings[f"section of {name}"] = shown and manifests.fingerprint(shown)
        return settings

    def has_results(self, target: str) -> bool:
        paths = [self.manifest(target), *(self.results / name for name in TARGETS[target].files)]
        return any(path.exists() for path in paths)

    def out_of_date(self, target: str) -> str | None:
        """Why the results on disk are not those of the present settings, if there are any."""
        if target in self._not_supplied or not self.has_results(target):
            return None
        if target in self.refusals:
            return self.refusals[target]
        path = self.manifest(target)
        if not path.exists():
            return "it has no manifest"
        manifest = manifests.read_manifest(path)
        if manifest and manifest.get("fingerprint") != self.last_jobs[target].fingerprint:
            changes = manifests.differences(manifest["settings"], self.settings_of(target))
            return listed(changes) or "it was made of other jobs"
        return manifests.damage(self.results, path)

    def why_report(self, target: str) -> str | None:
        """Why asking for the target would write its results; None if it would not."""
        if not self.has_results(target):
            return "not made yet"
        if reason := self.out_of_date(target):
            return reason
        manifest = manifests.read_manifest(self.manifest(target)) or {"inputs": {}}
        read = {fingerprint_in(name): files for name, files in manifest["inputs"].items()}
        for job in self.last_jobs[target].inputs:
            if not (folder := self.folder(job)):
                return f"{self.name(job)} will run"
            if read.get(job.fingerprint) != contents(folder):
                return f"{self.name(job)} has been made again"
        return None

    @cached_property
    def sections(self) -> dict[str, dict[str, str] | str | None]:
        """What report.html shows of each other target: its tables and figures, by file name.

        In their place is the reason why they are out of date, or None if it has never run.
        """
        sections: dict[str, dict[str, str] | str | None] = {}
        for name, target in TARGETS.items():
            paths = [self.results / file for file in target.files]
            paths = [path for path in paths if path.suffix[1:] in (*FORMATS, "png")]
            if name == MAIN or not paths:
                continue
            if self.has_results(name):
                lost = (f"{path.as_posix()} is missing" for path in paths if not path.exists())
                reason = self.out_of_date(name) or next(lost, None)
                sections[name] = reason or {path.name: _as_text(path) for path in paths}
            elif name not in self.refusals:
                sections[name] = None
        return sections


def _as_text(path: Path) -> str:
    content = path.read_bytes()
    return (b64encode(content) if path.suffix == ".png" else content).decode()


def listed(items: list[str]) -> str:
    more = len(items) - MOST_LISTED
    return ", ".join(items[:MOST_LISTED]) + f" and {more} more" * (more > 0)


def load_plan(overrides: Keys, path: Path = PARAMS) -> Plan:
    """Of the chosen preset. The others are checked too, so that a slip in any is found now."""
    file = read_params(path)
    plan = Plan(file, overrides)
    for name in preset_names(file, overrides)[1:]:
        apply_preset(file, name, {})
    return plan
