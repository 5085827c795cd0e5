"""Runs planned jobs as their rules would, but in this process, which saves each one's imports.

As a script, it makes the targets that it is given. A job that reaches for the network fails.
"""

import json
import socket
import sys

from dpage.experiments.jobs import jobs_in
from dpage.experiments.paper.steps.gather import gather_planned
from dpage.experiments.params import parse_overrides
from dpage.experiments.plan import load_plan
from dpage.experiments.run import run_job


def run(plan, job, **options):
    out = plan.folder(job)
    if job.stage.name == "gather":
        gather_planned(plan, out)
    else:
        named = {name: jobs_in(value) for name, value in job.arguments.items()}
        inputs = {name: [plan.folder(one) for one in jobs] for name, jobs in named.items() if jobs}
        run_job(job.stage, out, inputs, json.loads(json.dumps(job.settings)), **options)
    return out


def make(plan, target):
    for job in plan.to_run(target):
        run(plan, job)
    results = plan.results[target]
    results.publish([plan.folder(job) for job in results.last_jobs])


def refuse(*arguments):
    raise AssertionError("a job tried to use the network")


if __name__ == "__main__":
    socket.socket.connect = refuse
    overrides = parse_overrides([word for word in sys.argv[1:] if "=" in word])
    for target in (word for word in sys.argv[1:] if "=" not in word):
        make(load_plan(overrides), target)
