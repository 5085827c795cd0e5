"""`dpage plan`: the plan in words."""

import json
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

from dpage.config.settings import Training
from dpage.errors import DpageError
from dpage.experiments import manifests
from dpage.experiments.folders import JOBS, SCRATCH
from dpage.experiments.jobs import Job, fingerprint_in
from dpage.experiments.manifests import MANIFEST
from dpage.experiments.no_effect import unused_places
from dpage.experiments.paper.targets import TARGETS
from dpage.experiments.plan import Plan, listed
from dpage.experiments.prune import prunable
from dpage.experiments.stages import STAGES
from dpage.experiments.upgrade import earlier_models


def explain(plan: Plan, targets: list[str] | None = None, brief: bool = False) -> Iterator[str]:
    """The jobs come first, so that the summary is what stays on the screen."""
    if unknown := [name for name in targets or () if name not in TARGETS]:
        raise DpageError(f"{unknown[0]} is not a target; try {', '.join(TARGETS)}")
    targets = targets or list(TARGETS)
    yield from _jobs(plan, targets, brief)
    yield from _targets(plan, targets, brief)
    yield f"not used by this preset: {', '.join(_unused_sections(plan)) or 'nothing'}"
    try:
        doomed = prunable(plan)
    except DpageError as error:  # another preset's own files may be on another machine
        yield f"prune cannot run: {error}"
    else:
        yield f"prune would delete {len(doomed)} folders" + ":" * bool(doomed)
        yield from (f"  {folder}" for folder in doomed)


def _jobs(plan: Plan, targets: list[str], brief: bool) -> Iterator[str]:
    made = [name for name in targets if name in plan.last_jobs]
    jobs = list(dict.fromkeys(job for name in made for job in plan.jobs_of(name)))
    running = set(plan.to_run(jobs))
    for job in jobs:
        if job in running:
            yield f"{JOBS / job.name}: will run: {_why(plan, job)}"
        elif not brief:
            folder = plan.folder(job)
            yield f"{folder}: finished" if folder else f"{JOBS / job.name}: not needed"
        if not brief:
            yield from _settings(plan, job.chosen.values, job.chosen.origins)
            yield from (f"  input: {plan.name(one)}" for one in job.inputs)


def _targets(plan: Plan, targets: list[str], brief: bool) -> Iterator[str]:
    params = plan.params
    yield f"preset {params.preset}, device {params.device}, threads {params.threads}"
    for name in targets:
        if name in plan.refusals:
            yield f"target {name}: cannot run: {plan.refusals[name]}"
            continue
        jobs = plan.jobs_of(name)
        stages = Counter(job.stage for job in plan.to_run(jobs))
        counts = ", ".join(f"{count} {stage}" for stage, count in stages.items())
        reason = plan.why_report(name)
        state = f"{'out of date: ' * bool(plan.out_of_date(name))}{reason or 'up to date'}"
        yield f"target {name} ({plan.last_jobs[name].fingerprint}): {state}"
        yield f"  {stages.total()} of {len(jobs)} jobs will run" + f": {counts}" * bool(counts)
        own = plan.preset.below(TARGETS[name].keys)
        yield from _settings(plan, own, {key: key for key in own}) if not brief else ()


def _unused_sections(plan: Plan) -> list[str]:
    """Each section none of whose values is used, and else the single values."""
    unused = dict.fromkeys(unused_places(plan))
    used = [f"{place}." for place in plan.preset.places.values() if place not in unused]
    found = []
    for place in unused:
        starts = accumulate(f"{part}." for part in place.split("."))
        free = (start for start in starts if not any(one.startswith(start) for one in used))
        found.append(next(free, place).removesuffix("."))
    return list(dict.fromkeys(found))


def _settings(plan: Plan, values: dict[str, Any], origins: dict[str, str]) -> Iterator[str]:
    """One line for each section that gives some of them."""
    sections: dict[str, list[str]] = {}
    for name, value in values.items():
        place = plan.preset.place(origins.get(name, "the files"))
        section = place.removesuffix(name).rstrip(". ") or "the top of the file"
        text = value if isinstance(value, str) else json.dumps(value, separators=(",", ":"))
        sections.setdefault(section, []).append(f"{name}={text}")
    return (f"  from {section}: {' '.join(parts)}" for section, parts in sections.items())


def _why(plan: Plan, job: Job) -> str:
    if damage := plan.finished.damage(job.name) or plan.finished.outdated(job.name):
        return damage
    stage = STAGES[job.stage]
    if stage.resumes and (SCRATCH / job.name).is_dir():
        return f"it goes on from {SCRATCH / job.name}"
    if "pin" in job.arguments:  # a model of the study, which version 0.1 may have trained
        for model, _ in earlier_models(Training(**job.chosen.values), job.arguments["pin"]):
            return f"it takes over {model}, if that was trained on the same pairs"
    # The job that last stood in this one's place is the finished one that differs least from it.
    nearest: list[list[str]] = []
    for path in (JOBS / stage.root).glob(f"{job.label}-{'?' * manifests.DIGITS}/{MANIFEST}"):
        manifest = manifests.read_manifest(path)
        if manifest and fingerprint_in(path.parent.name) not in plan.jobs:
            nearest.append(_changes(plan, job, manifest))
    return listed(min(filter(None, nearest), key=len, default=["not made yet"]))


def _changes(plan: Plan, job: Job, earlier: manifests.Manifest) -> list[str]:
    before = earlier["settings"] | {"revision": earlier.get("revision")}
    after = job.chosen.values | {"revision": STAGES[job.stage].revision}
    read = set(map(fingerprint_in, earlier["inputs"]))
    new = [f"new input {plan.name(one)}" for one in job.inputs if one.fingerprint not in read]
    return manifests.differences(before, after) + new
