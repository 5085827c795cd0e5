"""The targets besides `all`."""

from dpage.experiments.paper.targets import TARGETS


rule prepare:
    input:
        lambda wildcards: study.wanted("all", "prepare"),
    message:
        "the corpora are in jobs/data/"


rule train:
    input:
        lambda wildcards: study.wanted("all", "train"),
    message:
        "the models are in jobs/models/"


for target in list(TARGETS)[1:]:

    rule:
        name:
            target
        input:
            lambda wildcards, target=target: study.wanted(target),
        message:
            f"see results/{study.params.preset}/{target}/"


# Not `run:`, for which Snakemake starts itself again and does not quote the path of Python.
rule prune:
    localrule: True
    params:
        options=lambda wildcards: study.overrides(),
    shell:
        "{sys.executable:q} -m dpage prune {params.options:q}"
