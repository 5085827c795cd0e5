"""Write each target's results. `snakemake --report` takes in their tables and figures."""

from pathlib import Path

CATEGORIES = {".csv": "Tables", ".md": "Tables", ".png": "Figures"}


def reported(path, target):
    file = Path(path)
    category = "Page" if file.name == "report.html" else CATEGORIES.get(file.suffix)
    labels = {"file": file.name}
    return report(path, category=category, subcategory=target, labels=labels) if category else path


def result_inputs(target):
    return lambda wildcards: [*map(ancient, study.result_inputs(target)), *study.redo_results(target)]


for target in study.plan.last_jobs:

    rule:
        name:
            "report_paper" if target == "all" else f"report_{target}"
        # A node would plan anew, and find that other targets have ended in the meantime.
        localrule: True
        input:
            result_inputs(target),
        output:
            [reported(path, target) for path in study.results(target)],
        log:
            f"logs/results/{study.params.preset}/{target}.log",
        benchmark:
            f"logs/results/{study.params.preset}/{target}.benchmark.tsv"
        message:
            f"writing {study.plan.manifest(target).parent}"
        params:
            spec=lambda wildcards, target=target: study.result_spec(target),
        shell:
            RUN
