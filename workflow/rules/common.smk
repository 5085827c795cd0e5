"""What the rules share. A folder's name holds its job's fingerprint, so times never matter."""

import sys

from dpage.experiments.stages import STAGES

# `dpage job SPEC`, under the Python that runs Snakemake. Progress shows, and is also kept.
RUN = "{sys.executable:q} -m dpage job {params.spec:q} 2>&1 | tee -a {log:q} >&2"


onstart:
    study.write_specs()
    # Snakemake's limit on jobs a second starts one more endless timer with each job that ends, and
    # no option turns it off. After a few dozen, the scheduler takes half a core from training.
    if workflow.local_exec:
        workflow.scheduler.job_rate_limiter = None


onsuccess:
    study.warn_after_run()


def inputs(root):
    """The manifests of the jobs that one reads. Each is written last, and vouches for its folder."""

    def paths(wildcards):
        name = f"{root}/{wildcards.job}"
        redo = study.redo(name) if workflow.is_main_process else []  # a node runs what it is sent
        return [*map(ancient, study.inputs(name)), *redo]

    return paths


def outputs(root, *names):
    return [f"jobs/{root}/{{job}}/{name}" for name in (*names, "manifest.json")]


def spec(root):
    return lambda wildcards: study.spec(f"{root}/{wildcards.job}")


def cores(wildcards):
    here = workflow.local_exec and workflow.is_main_process  # a cluster counts its own processors
    return study.cores(workflow.cores) if here else study.params.threads


# Runs before a job whose files are damaged or out of date, which makes Snakemake run that again.
rule mark_stale:
    localrule: True
    output:
        temp(touch(f"{study.stale}/{{name}}")),
    message:
        "{params.why}"
    params:
        why=lambda wildcards: study.why_stale(wildcards.name),
