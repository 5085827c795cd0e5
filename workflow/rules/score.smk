"""Measure each system's fidelity and diversity."""


rule score:
    input:
        inputs("scores"),
    output:
        outputs("scores", "scores.json"),
    log:
        "logs/scores/{job}.log",
    benchmark:
        "logs/scores/{job}.benchmark.tsv"
    message:
        "scoring scores/{wildcards.job}"
    params:
        spec=spec("scores"),
    threads: cores
    shell:
        RUN
