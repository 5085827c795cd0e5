"""The target `pretrained`: what patterns add to a pretrained model."""


rule pretrained_model:
    """Train one of the compared models."""
    input:
        files=study.files,
    output:
        directory("jobs/compared-models/pretrained/{name}-{key}"),
    log:
        "logs/compared-models/pretrained/{name}-{key}.log",
    benchmark:
        "logs/compared-models/pretrained/{name}-{key}.benchmark.tsv"
    params:
        settings=study.settings,
    threads: study.cores
    resources:
        gpu=study.gpus,
        gpu_slots=study.gpu_slots,
    shell:
        "dpage job pretrained_model --settings {params.settings:q} {study.device} "
        "--out {output:q} |& tee -a {log:q} >&2"


rule pretrained_candidates:
    """Search a model for candidate rewrites of the test sources."""
    input:
        model=study.input("model"),
        files=study.files,
    output:
        directory("jobs/compared-candidates/pretrained-test/{name}-{key}"),
    log:
        "logs/compared-candidates/pretrained-test/{name}-{key}.log",
    benchmark:
        "logs/compared-candidates/pretrained-test/{name}-{key}.benchmark.tsv"
    params:
        settings=study.settings,
    threads: study.cores
    resources:
        gpu=study.gpus,
        gpu_slots=study.gpu_slots,
    shell:
        "dpage job pretrained_candidates --model {input.model:q} --settings {params.settings:q} "
        "{study.device} --out {output:q} |& tee -a {log:q} >&2"


rule pretrained_outputs:
    """Check every system's candidates, and choose among them."""
    input:
        searches=study.input("searches"),
        whole=study.input("whole"),
        files=study.files,
    output:
        directory("jobs/compared-outputs/pretrained-judge/outputs-{key}"),
    log:
        "logs/compared-outputs/pretrained-judge/outputs-{key}.log",
    benchmark:
        "logs/compared-outputs/pretrained-judge/outputs-{key}.benchmark.tsv"
    params:
        settings=study.settings,
    threads: study.cores
    shell:
        "dpage job pretrained_outputs --searches {input.searches:q} --whole {input.whole:q} "
        "--settings {params.settings:q} --threads {study.params.threads} --out {output:q} "
        "|& tee -a {log:q} >&2"


rule pretrained_report:
    """Score the chosen outputs, and write the tables."""
    input:
        outputs=study.input("outputs"),
    output:
        directory("jobs/compared-results/pretrained/report-{key}"),
    log:
        "logs/compared-results/pretrained/report-{key}.log",
    threads: study.cores
    shell:
        "dpage job pretrained_report --outputs {input.outputs:q} --out {output:q} "
        "|& tee -a {log:q} >&2"


rule pretrained:
    """Compare the systems on your own copy of Quora's pairs."""
    input:
        study.results("pretrained"),
