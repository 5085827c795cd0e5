"""Every table and figure of the D-PAGE paper. Edit params.yaml; docs/workflow.md is the manual."""

from dpage.experiments.workflow import Study

study = Study(config, workflow)  # checks params.yaml, and turns it into jobs


include: "workflow/rules/common.smk"
include: "workflow/rules/corpora.smk"
include: "workflow/rules/train.smk"
include: "workflow/rules/decode.smk"
include: "workflow/rules/score.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/targets.smk"
include: "workflow/rules/english.smk"
include: "workflow/rules/pretrained.smk"
include: "workflow/rules/augmentation.smk"


rule all:
    default_target: True
    input:
        study.results("all"),
    message:
        f"open results/{study.params.preset}/report.html"
