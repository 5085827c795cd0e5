"""Search each model for its rewrites of the test sources."""


rule decode:
    input:
        inputs("outputs"),
    output:
        outputs("outputs", "outputs.jsonl"),
    log:
        "logs/outputs/{job}.log",
    benchmark:
        "logs/outputs/{job}.benchmark.tsv"
    message:
        "decoding outputs/{wildcards.job}"
    params:
        spec=spec("outputs"),
    threads: cores
    resources:
        gpu=study.gpus("decode"),
    shell:
        RUN
