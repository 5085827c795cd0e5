"""What the rules share.

Each job makes one folder, such as jobs/models/meteor/dpage-4-5d1a4a3c07be. The last part, `key`,
is a hash of the job's settings and inputs, so a change of params.yaml asks for a new folder, and
Snakemake makes what is missing. By that key, `study.input(NAME)` gives the folders of the jobs that
it reads, `study.files` the user's own files, and `study.settings` its settings as JSON.
"""

from dpage.experiments.workflow import dpage_command

shell.prefix(dpage_command())


wildcard_constraints:
    key="[0-9a-f]{12}",
    corpus="[^/]+",
    preset="[^/]+",


onstart:
    # Snakemake's limit on jobs a second starts one more endless timer with each job that ends, and
    # no option turns it off. After a few dozen, the scheduler takes half a core from training.
    if workflow.local_exec:
        workflow.scheduler.job_rate_limiter = None


onsuccess:
    study.finish()
