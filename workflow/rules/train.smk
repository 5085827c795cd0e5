"""Training. Checkpoints stay in scratch/, from where a stopped run goes on."""


rule train_model:
    """Train one model on a corpus's pairs."""
    input:
        pairs=study.input("pairs"),
    output:
        directory("jobs/models/{corpus}/{name}-{key}"),
    log:
        "logs/models/{corpus}/{name}-{key}.log",
    benchmark:
        "logs/models/{corpus}/{name}-{key}.benchmark.tsv"
    params:
        settings=study.settings,
    threads: study.cores
    priority: 1
    resources:
        gpu=study.gpus,
    shell:
        "dpage job train_model --pairs {input.pairs:q} --settings {params.settings:q} "
        "{study.device} --out {output:q} |& tee -a {log:q} >&2"
