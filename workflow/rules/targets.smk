"""The targets besides `all`."""

import json


rule prepare:
    input:
        graph.files("paper", "data"),
    message:
        "the corpora are in data/"


rule train:
    input:
        graph.files("paper", "data", "train"),
    message:
        "the models are in models/"


for target in ("comparison", "ablations", "sweeps", "translators"):

    rule:
        name:
            target
        input:
            lambda wildcards, target=target: [*graph.files(target), graph.stamp(target)],
            graph.results(target) if target in graph.reports else [],
        message:
            f"see results/{graph.params.preset}/{target}/"


# Not `run:`, for which Snakemake starts itself again and does not quote the path of Python.
rule prune:
    localrule: True
    params:
        overrides=lambda wildcards: json.dumps(config),
    shell:
        "{sys.executable:q} -m dpage.study.prune {params.overrides:q}"
