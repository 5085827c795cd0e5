"""Split each corpus into training, validation and test pairs."""


rule split_corpus:
    input:
        inputs("data"),
    output:
        outputs("data", "train.tsv", "valid.tsv", "test.tsv", "stats.json"),
    log:
        "logs/data/{job}.log",
    benchmark:
        "logs/data/{job}.benchmark.tsv"
    message:
        "preparing data/{wildcards.job}"
    params:
        spec=spec("data"),
    threads: cores
    priority: 2
    shell:
        RUN
