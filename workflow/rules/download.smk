"""Fetch each real corpus into downloads/, unless it is generated or is the user's own."""


rule download:
    localrule: True  # a cluster's nodes may have no network
    input:
        inputs("downloads"),
    output:
        outputs("downloads", "fetched.json"),
    log:
        "logs/downloads/{job}.log",
    benchmark:
        "logs/downloads/{job}.benchmark.tsv"
    message:
        "fetching downloads/{wildcards.job}"
    params:
        spec=spec("downloads"),
    priority: 3
    shell:
        RUN
