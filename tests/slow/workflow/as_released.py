"""Run on version 0.1's source: `run` makes `all`, and `settings` prints those of each job."""

import json
import sys
from pathlib import Path

from dpage.experiments.graph import Graph, upstream
from dpage.experiments.run import run_job

if sys.argv[1] == "run":
    graph = Graph(Path("params.yaml"), {})
    order = ["data", "train", "decode", "score"]
    jobs = sorted(upstream([graph.reports["paper"]]), key=lambda job: order.index(job.stage))
    for job in [*jobs, graph.reports["paper"]]:
        run_job(Path(graph.spec(job)))
else:
    settings = {
        preset: {
            target: [(job.stage, job.folder[:-9], job.arguments) for job in upstream([report])]
            for target, report in Graph(Path("params.yaml"), {"preset": preset}).reports.items()
        }
        for preset in sys.argv[2:]
    }
    print(json.dumps(settings))
