"""Every table and figure of the D-PAGE paper. Edit params.yaml; docs/workflow.md is the manual."""

import sys

from dpage.study.graph import load
from dpage.study.jobs import FILES

graph = load(config)  # checks params.yaml, and turns it into jobs
graph.drop_doubtful_stamps()


include: "workflow/rules/jobs.smk"
include: "workflow/rules/targets.smk"


rule all:
    default_target: True
    input:
        graph.files("paper"),
        graph.results("paper"),
        graph.stamp("paper"),
    message:
        f"open results/{graph.params.preset}/report.html"
