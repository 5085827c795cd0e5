"""Collect what a target's jobs measured in one file, from which its tables and figures come."""

import json
from pathlib import Path
from typing import Any

from dpage.errors import DpageError
from dpage.experiments.folders import fingerprint_in
from dpage.experiments.jobs import with_jobs_as
from dpage.experiments.paper.measurements import MEASUREMENTS
from dpage.experiments.plan import Plan
from dpage.experiments.run import run_job
from dpage.files import write_json


def gather_planned(plan: Plan, out: Path) -> None:
    """The list of what each folder stands for is too long for a command, so the plan gives it."""
    if not (job := plan.jobs.get(fingerprint_in(out))):
        raise DpageError(f"params.yaml now plans another job in place of {out}; run again")
    listing = with_jobs_as(lambda one: plan.folder(one).as_posix(), job.arguments)
    run_job(job.stage, out, {"jobs": [plan.folder(one) for one in job.inputs]}, listing)


def gather(out: Path, jobs: list[Path], **listing: Any) -> None:
    """`listing` has a record for each of `jobs`, which gets that job's findings."""
    found = json.loads(json.dumps(listing))
    for corpus in found["corpora"].values():
        corpus["stats"] = _read(corpus, "stats.json")
    times = {one["model"]: _read(one, "time.json") for one in found.pop("times")}
    for model in found["models"]:
        model |= _read(model, "history.json") | {
            "settings": _read(model, "config.json")["settings"]
        }
        model |= times.get(model["folder"], {})  # in place of the time that it took beside others
    for system in found["systems"]:
        system |= _read(system, "scores.json")
        if folder := system.get("bertscore_folder"):
            system["metrics"] |= _read({"folder": folder}, "bertscore.json")
    for test in found.get("paired", ()):
        test |= _read(test, "paired.json")
    for curve in found.get("curves", ()):
        curve |= _read(curve, "curve.json")
    write_json(out / MEASUREMENTS, found)


def _read(record: dict[str, Any], name: str) -> Any:
    return json.loads(Path(record["folder"], name).read_bytes())
