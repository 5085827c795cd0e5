"""Every table and figure of the D-PAGE paper. Edit params.yaml; docs/workflow.md is the manual."""

from dpage.experiments.rules import Rules

study = Rules(config)  # checks params.yaml, and turns it into jobs
study.warn()


include: "workflow/rules/common.smk"
include: "workflow/rules/download.smk"
include: "workflow/rules/split.smk"
include: "workflow/rules/train.smk"
include: "workflow/rules/decode.smk"
include: "workflow/rules/score.smk"
include: "workflow/rules/other.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/targets.smk"


rule all:
    default_target: True
    input:
        lambda wildcards: study.wanted("all"),
    message:
        f"open results/{study.params.preset}/report.html"
