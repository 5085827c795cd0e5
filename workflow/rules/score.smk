"""Measuring systems. A system is a model, a search, and a choice of that search's outputs."""


rule score:
    """Measure fidelity and diversity. `alone` has the same search without `distinct`, to see how
    often decoders agree, and `rival` the outputs of a system to take paired differences from."""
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


rule read_outside:
    """Match the lines of another system's outputs with the test sources."""
    input:
        pairs=study.input("pairs"),
        files=study.files,
    output:
        directory("jobs/outside/{corpus}/{name}-{key}"),
    log:
        "logs/outside/{corpus}/{name}-{key}.log",
    params:
        settings=study.settings,
    threads: study.cores
    priority: 3  # so that a file with too few lines is found before the training
    shell:
        "dpage job read_outside --pairs {input.pairs:q} --settings {params.settings:q} "
        "--out {output:q} |& tee -a {log:q} >&2"


rule paired_test:
    """Compare the two systems of an entry of `paired`, by resampling the same test items."""
    input:
        pairs=study.input("pairs"),
        outputs=study.input("outputs"),
        rival=study.input("rival"),
    output:
        directory("jobs/paired/{corpus}/{name}-{key}"),
    log:
        "logs/paired/{corpus}/{name}-{key}.log",
    params:
        settings=study.settings,
    threads: study.cores
    shell:
        "dpage job paired_test --pairs {input.pairs:q} --outputs {input.outputs:q} "
        "--rival {input.rival:q} --settings {params.settings:q} --out {output:q} "
        "|& tee -a {log:q} >&2"


rule bertscore:
    """Measure one system's BERTScore, if `scoring.bertscore` names an encoder."""
    input:
        pairs=study.input("pairs"),
        outputs=study.input("outputs"),
    output:
        directory("jobs/bertscores/{corpus}/{name}-{key}"),
    log:
        "logs/bertscores/{corpus}/{name}-{key}.log",
    params:
        settings=study.settings,
    threads: study.cores
    resources:
        gpu=study.gpus,
        gpu_slots=study.gpu_slots,
    shell:
        "dpage job bertscore --pairs {input.pairs:q} --outputs {input.outputs:q} "
        "--settings {params.settings:q} {study.device} --out {output:q} |& tee -a {log:q} >&2"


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
