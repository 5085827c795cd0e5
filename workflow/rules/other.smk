"""A plain rule for each stage that has no file of its own here, such as `recover`."""

for stage in STAGES.keys() - {"download", "data", "train", "decode", "score", "report"}:
    root = STAGES[stage].root

    rule:
        name:
            stage
        input:
            inputs(root),
        output:
            outputs(root),
        log:
            f"logs/{root}/{{job}}.log",
        benchmark:
            f"logs/{root}/{{job}}.benchmark.tsv"
        message:
            f"making {root}/{{wildcards.job}}"
        params:
            spec=spec(root),
        threads: cores
        resources:
            gpu=study.gpus(stage),
        shell:
            RUN
