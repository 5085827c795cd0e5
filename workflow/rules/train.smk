"""From a corpus's pairs to models."""


rule encode:
    """Learn a vocabulary and turn the pairs into arrays, once for all the models that use it."""
    input:
        pairs=study.input("pairs"),
    output:
        directory("jobs/encoded/{corpus}/{name}-{key}"),
    log:
        "logs/encoded/{corpus}/{name}-{key}.log",
    benchmark:
        "logs/encoded/{corpus}/{name}-{key}.benchmark.tsv"
    params:
        settings=study.settings,
    threads: study.cores
    priority: 2
    shell:
        "dpage job encode --pairs {input.pairs:q} --settings {params.settings:q} --out {output:q} "
        "|& tee -a {log:q} >&2"


rule train_model:
    """Train one model. Checkpoints stay in scratch/, from where a stopped run goes on."""
    input:
        pairs=study.input("pairs"),
        encoded=study.input("encoded"),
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
        gpu_slots=study.gpu_slots,
    shell:
        "dpage job train_model --pairs {input.pairs:q} --encoded {input.encoded:q} "
        "--settings {params.settings:q} {study.device} --out {output:q} |& tee -a {log:q} >&2"


rule time_model:
    """For Table 9: time a few steps of a model, with no other job on its device."""
    input:
        model=study.input("model"),
        encoded=study.input("encoded"),
    output:
        directory("jobs/times/{corpus}/{name}-{key}"),
    log:
        "logs/times/{corpus}/{name}-{key}.log",
    threads: study.cores
    resources:
        gpu=study.gpus,
        gpu_slots=study.gpu_slots,
    shell:
        "dpage job time_model --model {input.model:q} --encoded {input.encoded:q} "
        "{study.device} --exclusive --out {output:q} |& tee -a {log:q} >&2"
