"""`dpage plan`: the plan in words."""

import json
from collections import Counter
from collections.abc import Iterator

from dpage.errors import DpageError
from dpage.experiments.catalogue import TARGETS
from dpage.experiments.folders import JOBS, SCRATCH, fingerprint_in
from dpage.experiments.jobs import Job
from dpage.experiments.manifests import DIGITS, Manifest, differences, read_manifest
from dpage.experiments.params import listed
from dpage.experiments.plan import Plan
from dpage.experiments.prune import prunable


def explain(plan: Plan, targets: list[str] | None = None, brief: bool = False) -> Iterator[str]:
    """The jobs come first, so that the summary is what stays on the screen."""
    if unknown := [name for name in targets or () if name not in TARGETS]:
        raise DpageError(f"{unknown[0]} is not a target; try {', '.join(TARGETS)}")
    targets = targets or list(TARGETS)
    possible = [name for name in targets if not plan.results[name].refusal]
    running = dict.fromkeys(job for name in possible for job in plan.to_run(name))
    for job in dict.fromkeys(job for name in possible for job in plan.jobs_of(name)):
        if job in running:
            yield f"{plan.folder(job)}: will run: {_why(plan, job)}"
        elif not brief:
            yield f"{plan.folder(job)}: {'finished' if plan.is_finished(job) else 'not needed'}"
        if not brief:
            yield from _details(plan, job)
    params = plan.params
    yield f"preset {params.preset}, device {params.device}, threads {params.threads}"
    for name in targets:
        yield from _summary(plan, name)
    try:
        doomed = prunable(plan)
    except DpageError as error:  # another preset's own files may be on another machine
        yield f"prune cannot run: {error}"
    else:
        yield f"prune would delete {len(doomed)} folders" + ":" * bool(doomed)
        yield from (f"  {folder}" for folder in doomed)


def _details(plan: Plan, job: Job) -> Iterator[str]:
    shown = (
        f"{key}={value if isinstance(value, str) else json.dumps(value, separators=(',', ':'))}"
        for key, value in job.settings.items()
    )
    if job.settings:
        yield f"  settings: {' '.join(shown)}"
    if job.inputs:
        yield f"  inputs: {listed([str(plan.folder(one)) for one in job.inputs])}"


def _summary(plan: Plan, target: str) -> Iterator[str]:
    results = plan.results[target]
    if results.refusal:
        yield f"target {target}: cannot run: {results.refusal}"
        return
    stages = Counter(job.stage.name for job in plan.to_run(target))
    counts = ": " * bool(stages) + ", ".join(f"{count} {name}" for name, count in stages.items())
    yield f"target {target} ({results.fingerprint}): {plan.why_publish(target) or 'up to date'}"
    yield f"  {stages.total()} of {len(plan.jobs_of(target))} jobs will run{counts}"
    if stages:
        from dpage.experiments.paper.estimate import estimate  # only this needs torch

        try:
            yield f"  estimated time: {estimate(plan, plan.to_run(target))}"
        except DpageError as error:  # as on a cluster's login node, which has no GPU
            yield f"  no estimate of the time: {error}"


def _why(plan: Plan, job: Job) -> str:
    if plan.is_finished(job) and (changed := plan.changed_input(plan.folder(job), job.inputs)):
        return f"its input {plan.folder(changed)} is made anew"
    if job.stage.resumes and (SCRATCH / job.name).is_dir():
        return f"it goes on from {SCRATCH / job.name}"
    # The job that last stood in this one's place is the finished one that differs least from it.
    earlier = (JOBS / job.stage.folder).glob(f"{job.label}-{'?' * DIGITS}")
    changes = (
        _changes(plan, job, read_manifest(folder))
        for folder in earlier
        if fingerprint_in(folder) not in plan.jobs
    )
    return listed(min(filter(None, changes), key=len, default=["not made yet"]))


def _changes(plan: Plan, job: Job, earlier: Manifest) -> list[str]:
    before = {key: value for key, value in earlier["settings"].items() if key in job.settings}
    before["revision"] = earlier.get("revision")
    read = set(map(fingerprint_in, earlier["inputs"]))
    new = [f"new input {plan.folder(one)}" for one in job.inputs if one.fingerprint not in read]
    return differences(before, job.settings | {"revision": job.stage.revision}) + new
