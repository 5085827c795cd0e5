"""The target `augmentation`: whether `dpage augment` helps a classifier."""


rule augmentation_draws:
    """Fetch the labelled texts, and draw a few examples of each label."""
    input:
        files=study.files,
    output:
        directory("jobs/draws/augmentation/draws-{key}"),
    log:
        "logs/draws/augmentation/draws-{key}.log",
    benchmark:
        "logs/draws/augmentation/draws-{key}.benchmark.tsv"
    params:
        settings=study.settings,
    threads: study.cores
    shell:
        "dpage job augmentation_draws --settings {params.settings:q} --out {output:q} "
        "|& tee -a {log:q} >&2"


rule augmentation_rewrites:
    """Rewrite one part of the drawn texts."""
    input:
        draws=study.input("draws"),
        files=study.files,
    output:
        directory("jobs/drawn-rewrites/augmentation/{part}-{key}"),
    log:
        "logs/drawn-rewrites/augmentation/{part}-{key}.log",
    benchmark:
        "logs/drawn-rewrites/augmentation/{part}-{key}.benchmark.tsv"
    params:
        settings=study.settings,
    threads: study.cores
    shell:
        "dpage job augmentation_rewrites --draws {input.draws:q} --settings {params.settings:q} "
        "--threads {study.params.threads} --out {output:q} |& tee -a {log:q} >&2"


rule augmentation_scores:
    """Train and score classifiers, with the rewrites and with each baseline."""
    input:
        draws=study.input("draws"),
        rewrites=study.input("rewrites"),
    output:
        directory("jobs/accuracies/augmentation/scores-{key}"),
    log:
        "logs/accuracies/augmentation/scores-{key}.log",
    benchmark:
        "logs/accuracies/augmentation/scores-{key}.benchmark.tsv"
    params:
        settings=study.settings,
    threads: study.cores
    shell:
        "dpage job augmentation_scores --draws {input.draws:q} --rewrites {input.rewrites:q} "
        "--settings {params.settings:q} --threads {study.params.threads} --out {output:q} "
        "|& tee -a {log:q} >&2"


rule augmentation_report:
    """Write the tables."""
    input:
        scores=study.input("scores"),
    output:
        directory("jobs/augmentation-results/augmentation/report-{key}"),
    log:
        "logs/augmentation-results/augmentation/report-{key}.log",
    params:
        settings=study.settings,
    threads: study.cores
    shell:
        "dpage job augmentation_report --scores {input.scores:q} --settings {params.settings:q} "
        "--out {output:q} |& tee -a {log:q} >&2"


rule augmentation:
    """Run the whole trial."""
    input:
        study.results("augmentation"),
