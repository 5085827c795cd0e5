"""Runs what the named targets lack in this one process, which saves each job's import of torch.

The jobs are those that Snakemake would start. A job that reaches for the network fails.
"""

import socket
import sys

from dpage.experiments.plan import load_plan
from dpage.experiments.run import run_job
from dpage.experiments.specs import job_spec, spec_path, target_spec
from dpage.files import write_json


def refuse(*arguments):
    raise AssertionError("a job tried to use the network")


socket.socket.connect = refuse
for target in sys.argv[1:]:
    plan = load_plan({})
    specs = [job_spec(plan, job) for job in plan.to_run(plan.jobs_of(target))]
    for spec in [*specs, target_spec(plan, target)]:
        write_json(spec_path(spec), spec)
        run_job(spec_path(spec))
