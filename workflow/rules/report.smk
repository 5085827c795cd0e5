"""From scores to tables, figures and the page, and from there into results/."""

import re

rule gather:
    """Collect all that a target measured in measurements.json."""
    localrule: True
    input:
        corpora=study.input("corpora"),
        models=study.input("models"),
        times=study.input("times"),
        scores=study.input("systems"),
        curves=study.input("curves"),
        paired=study.input("paired"),
    output:
        directory("jobs/measurements/{preset}/{target}-{key}"),
    log:
        "logs/measurements/{preset}/{target}-{key}.log",
    shell:
        "dpage gather {study.config:q} --out {output:q} |& tee -a {log:q} >&2"


rule tables:
    """Write each table as CSV, Markdown and LaTeX."""
    localrule: True
    input:
        measurements=study.input("measurements"),
    output:
        report(
            directory("jobs/tables/{preset}/{target}-{key}"),
            patterns=["{name}.csv", "{name}.md"],
            category="Tables",
        ),
    log:
        "logs/tables/{preset}/{target}-{key}.log",
    shell:
        "dpage job tables --measurements {input.measurements:q} --out {output:q} "
        "|& tee -a {log:q} >&2"


rule figures:
    """Draw each figure as PNG and PDF."""
    localrule: True
    input:
        measurements=study.input("measurements"),
    output:
        report(
            directory("jobs/figures/{preset}/{target}-{key}"),
            patterns=["{name}.png"],
            category="Figures",
        ),
    log:
        "logs/figures/{preset}/{target}-{key}.log",
    shell:
        "dpage job figures --measurements {input.measurements:q} --out {output:q} "
        "|& tee -a {log:q} >&2"


rule page:
    """Write report.html. It also shows what the other targets have left in results/."""
    localrule: True
    input:
        measurements=study.input("measurements"),
        tables=study.input("tables"),
        figures=study.input("figures"),
    output:
        report(directory("jobs/pages/{preset}/all-{key}"), patterns=["{name}.html"], category="Page"),
    log:
        "logs/pages/{preset}/all-{key}.log",
    params:
        settings=study.settings,
    shell:
        "dpage job page --measurements {input.measurements:q} --tables {input.tables:q} "
        "--figures {input.figures:q} --settings {params.settings:q} --out {output:q} "
        "|& tee -a {log:q} >&2"


# Files in results/ have no key in their names, so Snakemake cannot see that they are out of date.
# When they are, `study.results` also asks for the temporary file below. That file never exists
# beforehand, so the rule runs.
rule publish:
    """Copy the paper's tables and figures, and the page, into results/."""
    localrule: True
    input:
        study.to_publish,
    output:
        expand(
            "results/{{preset}}/tables/table{n:02}.{ext}", n=range(1, 13), ext=["csv", "md", "tex"]
        ),
        expand("results/{{preset}}/figures/figure{n}.{ext}", n=[1, 2], ext=["png", "pdf"]),
        "results/{preset}/report.html",
        update("results/{preset}/manifest.json"),  # which lists the files that are replaced
        temp(touch(study.requests + "/{preset}/all")),
    wildcard_constraints:
        preset=re.escape(study.params.preset),
    shell:
        "dpage publish all {input:q} {study.config:q}"


rule publish_target:
    """The same for any other target."""
    localrule: True
    input:
        study.to_publish,
    output:
        update("results/{preset}/{target}/manifest.json"),
        temp(touch(study.requests + "/{preset}/{target}")),
    wildcard_constraints:
        preset=re.escape(study.params.preset),
        target="|".join(study.targets),
    shell:
        "dpage publish {wildcards.target} {input:q} {study.config:q}"
