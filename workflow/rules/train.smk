"""Train each model. Its checkpoints stay in scratch/, from where a stopped run goes on."""

from dpage.models import layout


rule train_model:
    input:
        inputs("models"),
    output:
        outputs("models", *layout.FILES),
    log:
        "logs/models/{job}.log",
    benchmark:
        "logs/models/{job}.benchmark.tsv"
    message:
        "training models/{wildcards.job}"
    params:
        spec=spec("models"),
    threads: cores
    priority: 1
    resources:
        gpu=study.gpus("train"),
    shell:
        RUN
