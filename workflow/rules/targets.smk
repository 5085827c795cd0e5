"""The targets besides `all`."""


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


rule prune:
    localrule: True
    run:
        graph.prune()
