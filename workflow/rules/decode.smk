"""From a model to its rewrites of the test sources."""


rule decode:
    """Search a model for each decoder's best outputs. Several systems may share one search."""
    input:
        pairs=study.input("pairs"),
        model=study.input("model"),
    output:
        directory("jobs/outputs/{corpus}/{name}-{key}"),
    log:
        "logs/outputs/{corpus}/{name}-{key}.log",
    benchmark:
        "logs/outputs/{corpus}/{name}-{key}.benchmark.tsv"
    params:
        settings=study.settings,
    threads: study.cores
    resources:
        gpu=study.gpus,
        gpu_slots=study.gpu_slots,
    shell:
        "dpage job decode --pairs {input.pairs:q} --model {input.model:q} "
        "--settings {params.settings:q} {study.device} --out {output:q} |& tee -a {log:q} >&2"


rule pick_outputs:
    """Write one system's outputs.jsonl, when a rule of yours asks for `study.outputs`."""
    input:
        pairs=study.input("pairs"),
        outputs=study.input("outputs"),
    output:
        "jobs/systems/{corpus}/{name}-{key}/outputs.jsonl",
        "jobs/systems/{corpus}/{name}-{key}/manifest.json",
    log:
        "logs/systems/{corpus}/{name}-{key}.log",
    params:
        settings=study.settings,
    threads: study.cores
    shell:
        "dpage job pick_outputs --pairs {input.pairs:q} --outputs {input.outputs:q} "
        "--settings {params.settings:q} "
        "--out jobs/systems/{wildcards.corpus}/{wildcards.name}-{wildcards.key} "
        "|& tee -a {log:q} >&2"
