"""One rule for each kind of job. A folder's name holds its fingerprint, so times never matter."""

# `dpage job SPEC`, under the Python that runs Snakemake. Progress shows, and is also kept.
RUN = "{sys.executable:q} -m dpage job {params.spec:q} 2>&1 | tee -a {log:q} >&2"

# Snakemake's limit on jobs a second starts one more endless timer with each job that ends. After a
# few dozen, the scheduler takes half a core from training. Only a cluster needs the limit.
onstart:
    if workflow.local_exec:
        workflow.scheduler.job_rate_limiter = None


def needs(root):
    return lambda wildcards: ancient(graph.jobs[f"{root}/{wildcards.job}"].needs)


def spec(root):
    return lambda wildcards: graph.spec(graph.jobs[f"{root}/{wildcards.job}"])


def cores(wildcards):
    here = workflow.local_exec and workflow.is_main_process  # a cluster counts its own processors
    return graph.cores(workflow.cores) if here else graph.params.threads


def files(root, stage):
    return [f"{root}/{{job}}/{name}" for name in FILES[stage]]


rule split_corpus:
    output:
        files("data", "data"),
    log:
        "logs/data/{job}.log",
    message:
        "preparing data/{wildcards.job}"
    params:
        spec=spec("data"),
    threads: cores
    priority: 2
    shell:
        RUN


rule train_model:
    input:
        needs("models"),
    output:
        files("models", "train"),
    log:
        "logs/models/{job}.log",
    message:
        "training models/{wildcards.job}"
    params:
        spec=spec("models"),
    threads: cores
    priority: 1
    resources:
        gpu=graph.gpus(),
    shell:
        RUN


rule decode:
    input:
        needs("outputs"),
    output:
        files("outputs", "decode"),
    log:
        "logs/outputs/{job}.log",
    message:
        "decoding outputs/{wildcards.job}"
    params:
        spec=spec("outputs"),
    threads: cores
    resources:
        gpu=graph.gpus(),
    shell:
        RUN


rule score:
    input:
        needs("scores"),
    output:
        files("scores", "score"),
    log:
        "logs/scores/{job}.log",
    message:
        "scoring scores/{wildcards.job}"
    params:
        spec=spec("scores"),
    threads: cores
    shell:
        RUN


for target, report_job in graph.reports.items():

    rule:
        name:
            f"report_{target}"
        # A node would plan anew, and name the page's stamp after whichever targets had ended by then.
        localrule: True
        input:
            ancient(report_job.needs),
        output:
            graph.results(target),
            graph.stamp(target),
        log:
            f"logs/{report_job.folder}/{target}.log",
        message:
            f"writing {report_job.folder}"
        params:
            spec=lambda wildcards, job=report_job: graph.spec(job),
        shell:
            RUN
