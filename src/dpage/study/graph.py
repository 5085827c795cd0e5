"""params.yaml as a graph of jobs: all that the Snakefile needs to know."""

import json
import math
import os
import re
import shutil
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from dpage.config.study import load_presets
from dpage.errors import DpageError
from dpage.files import write_json
from dpage.study import fingerprint
from dpage.study.gpus import visible_gpus
from dpage.study.jobs import ROOTS, SCRATCH, Job
from dpage.study.targets import SECTION, TARGETS, MissingParent, report


class Graph:
    def __init__(self, path: Path, overrides: Mapping[str, Any]) -> None:
        self.path = path
        self.params = next(iter(load_presets(path, overrides).values()))
        self.reports: dict[str, Job] = {}
        self.refusals: dict[str, str] = {}
        for target in TARGETS:
            try:
                self.reports[target] = report(self.params, target)
            except MissingParent as error:  # a shorter list of K must not stop the other targets
                self.refusals[target] = str(error)
        sections = {target: self._section(target) for target in TARGETS if target != "paper"}
        paper = self.reports["paper"]
        self.reports["paper"] = replace(paper, arguments=paper.arguments | {"sections": sections})
        self.jobs = {job.folder: job for job in upstream(self.reports.values())}

    def files(self, target: str, *stages: str) -> list[str]:
        """Of the target's jobs, so that committed tables alone never satisfy it."""
        if target in self.refusals:
            sys.exit(f"dpage: {self.refusals[target]}")
        jobs = upstream([self.reports[target]])
        return [file for job in jobs if job.stage in (stages or ROOTS) for file in job.files]

    def results(self, target: str) -> list[str]:
        return [f"results/{self.params.preset}/{name}" for name in TARGETS[target][1]]

    def stamp(self, target: str) -> str:
        """Results have fixed names, so this empty file carries their fingerprint."""
        job = self.reports[target]
        return f"{job.folder}/stamps/{target}-{fingerprint.digest([job.arguments, job.code])}"

    def _section(self, target: str) -> str | None:
        """The target's piece of report.html, if it is of these settings and this code."""
        if target in self.reports and self._stamps(target) == [Path(self.stamp(target))]:
            with suppress(FileNotFoundError):
                return Path(self.reports[target].folder, target, SECTION).read_text("utf-8")
        return None

    def _stamps(self, target: str) -> list[Path]:
        return list(Path(self.stamp(target)).parent.glob(f"{target}-*"))

    def drop_doubtful_stamps(self) -> None:
        """Two for one target mean that git has put other results back beside a newer stamp."""
        for target in self.reports:
            stamps = self._stamps(target)
            for stamp in stamps if len(stamps) > 1 else ():
                stamp.unlink()

    def spec(self, job: Job) -> str:
        """Write down a job for `dpage job`, out of reach of later edits to params.yaml."""
        arguments = job.arguments
        name = job.folder
        if job.stage == "report":
            name = self.stamp(arguments["target"])
            arguments = arguments | {"stamp": name}
        path = SCRATCH / "jobs" / f"{name}.json"
        how = {
            "device": self.params.device if job.stage in ("train", "decode") else "cpu",
            "threads": self.params.threads,
            "code": job.code,
            "pinned": job.stage in self.params.pin,
        }
        spec = {"stage": job.stage, "folder": job.folder, "arguments": arguments} | how
        # On a cluster the job's node comes here too, and two writers would share a partial file.
        if not path.exists() or json.loads(path.read_bytes()) != json.loads(json.dumps(spec)):
            write_json(path, spec)
        return str(path)

    def gpus(self) -> int:
        """How many a job that runs the network claims."""
        device = self.params.device
        return int(device == "cuda" or (device == "auto" and bool(visible_gpus())))

    def cores(self, offered: int) -> int:
        """How many of `--cores` such a job claims: more, if they overstate what the machine has."""
        return self.params.threads * math.ceil(offered / _processors())

    def prune(self) -> None:
        """Remove the jobs that no target of any preset names."""
        reports = list(self.reports.values())
        for params in load_presets(self.path).values():
            for target in TARGETS:
                with suppress(MissingParent):
                    reports.append(report(params, target))
        named = {job.folder for job in upstream(reports)}
        for base in (Path(), SCRATCH):
            for folder in (f for root in {*ROOTS.values()} for f in base.glob(f"{root}/*/*/")):
                ours = re.fullmatch(r".+-[0-9a-f]{8}", folder.name)  # a user may keep files here
                if ours and folder.relative_to(base).as_posix() not in named:
                    shutil.rmtree(folder)
                    print(f"removed {folder}", file=sys.stderr)


def upstream(jobs: Iterable[Job]) -> Iterator[Job]:
    seen: set[str] = set()
    waiting = [one for job in jobs for one in job.inputs]
    while waiting:
        job = waiting.pop()
        if job.folder not in seen:
            seen.add(job.folder)
            waiting += job.inputs
            yield job


def _processors() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def load(overrides: Mapping[str, Any]) -> Graph:
    """For the Snakefile, which should show a fault as one line."""
    try:
        return Graph(Path("params.yaml"), overrides)
    except DpageError as error:
        print(f"dpage: {error}", file=sys.stderr)
        sys.exit(1)
