"""Measuring systems. A system is a model, a search, and a choice of that search's outputs."""


rule score:
    """Measure fidelity and diversity. `alone` is the search with each decoder asked alone,
    and `rival` that of a system to take paired differences from."""
    input:
        pairs=study.input("pairs"),
        outputs=study.input("outputs"),
        alone=study.input("alone"),
        rival=study.input("rival"),
    output:
        directory("jobs/scores/{corpus}/{name}-{key}"),
    log:
        "logs/scores/{corpus}/{name}-{key}.log",
    benchmark:
        "logs/scores/{corpus}/{name}-{key}.benchmark.tsv"
    params:
        settings=study.settings,
    threads: study.cores
    shell:
        "dpage job score --pairs {input.pairs:q} --outputs {input.outputs:q} "
        "--alone {input.alone:q} --rival {input.rival:q} --settings {params.settings:q} "
        "--threads {study.params.threads} --out {output:q} |& tee -a {log:q} >&2"


rule curve:
    """For `comparison`: decode and score at each value of one setting."""
    input:
        pairs=study.input("pairs"),
        model=study.input("model"),
    output:
        directory("jobs/curves/{corpus}/{name}-{key}"),
    log:
        "logs/curves/{corpus}/{name}-{key}.log",
    benchmark:
        "logs/curves/{corpus}/{name}-{key}.benchmark.tsv"
    params:
        settings=study.settings,
    threads: study.cores
    resources:
        gpu=study.gpus,
        gpu_slots=study.gpu_slots,
    shell:
        "dpage job curve --pairs {input.pairs:q} --model {input.model:q} "
        "--settings {params.settings:q} {study.device} --out {output:q} |& tee -a {log:q} >&2"


rule recover:
    """For `translators`: compare the pattern that a model gives each pair with the true one."""
    input:
        pairs=study.input("pairs"),
        model=study.input("model"),
    output:
        directory("jobs/recoveries/{corpus}/{name}-{key}"),
    log:
        "logs/recoveries/{corpus}/{name}-{key}.log",
    benchmark:
        "logs/recoveries/{corpus}/{name}-{key}.benchmark.tsv"
    params:
        settings=study.settings,
    threads: study.cores
    resources:
        gpu=study.gpus,
        gpu_slots=study.gpu_slots,
    shell:
        "dpage job recover --pairs {input.pairs:q} --model {input.model:q} "
        "--settings {params.settings:q} {study.device} --out {output:q} |& tee -a {log:q} >&2"
