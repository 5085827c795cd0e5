"""From a corpus to its training, validation and test pairs."""


rule download:
    """Fetch a published corpus into downloads/. A local one needs nothing fetched."""
    localrule: True  # a cluster's nodes may have no network
    output:
        directory("jobs/downloads/{corpus}/files-{key}"),
    log:
        "logs/downloads/{corpus}/files-{key}.log",
    benchmark:
        "logs/downloads/{corpus}/files-{key}.benchmark.tsv"
    params:
        settings=study.settings,
    priority: 3
    shell:
        "dpage job download --settings {params.settings:q} --out {output:q} |& tee -a {log:q} >&2"


rule split_corpus:
    """Read a real corpus, and hold out validation and test pairs unless it has its own."""
    input:
        download=study.input("download"),
        files=study.files,
    output:
        directory("jobs/data/{corpus}/split-{key}"),
    log:
        "logs/data/{corpus}/split-{key}.log",
    benchmark:
        "logs/data/{corpus}/split-{key}.benchmark.tsv"
    params:
        settings=study.settings,
    threads: study.cores
    priority: 2
    shell:
        "dpage job split_corpus --download {input.download:q} --settings {params.settings:q} "
        "--out {output:q} |& tee -a {log:q} >&2"


rule synthesise:
    """Generate a synthetic corpus, whose targets follow five known patterns."""
    output:
        directory("jobs/data/{corpus}/synthetic-{key}"),
    log:
        "logs/data/{corpus}/synthetic-{key}.log",
    benchmark:
        "logs/data/{corpus}/synthetic-{key}.benchmark.tsv"
    params:
        settings=study.settings,
    threads: study.cores
    priority: 2
    shell:
        "dpage job synthesise --settings {params.settings:q} --out {output:q} "
        "|& tee -a {log:q} >&2"
