"""The targets `english` and `ready`: training the ready model, and scoring it."""


rule english_pairs:
    """Fetch Tatoeba's sentences, and mine them for paraphrases to show the judge."""
    input:
        files=study.files,
    output:
        directory("jobs/mined/english-pairs/pairs-{key}"),
    log:
        "logs/mined/english-pairs/pairs-{key}.log",
    benchmark:
        "logs/mined/english-pairs/pairs-{key}.benchmark.tsv"
    params:
        settings=study.settings,
    threads: study.cores
    shell:
        "dpage job english_pairs --settings {params.settings:q} --threads {study.params.threads} "
        "--out {output:q} |& tee -a {log:q} >&2"


rule english_model:
    """Train on the written pairs."""
    input:
        files=study.files,
    output:
        directory("jobs/ready-models/english-model/model-{key}"),
    log:
        "logs/ready-models/english-model/model-{key}.log",
    benchmark:
        "logs/ready-models/english-model/model-{key}.benchmark.tsv"
    params:
        settings=study.settings,
    threads: study.cores
    resources:
        gpu=study.gpus,
        gpu_slots=study.gpu_slots,
    shell:
        "dpage job english_model --settings {params.settings:q} {study.device} --out {output:q} "
        "|& tee -a {log:q} >&2"


rule english_corrections:
    """Train that model further, on corrections of its own rewrites."""
    input:
        model=study.input("model"),
        files=study.files,
    output:
        directory("jobs/corrected-models/english-corrections/corrections-{key}"),
    log:
        "logs/corrected-models/english-corrections/corrections-{key}.log",
    benchmark:
        "logs/corrected-models/english-corrections/corrections-{key}.benchmark.tsv"
    params:
        settings=study.settings,
    threads: study.cores
    resources:
        gpu=study.gpus,
        gpu_slots=study.gpu_slots,
    shell:
        "dpage job english_corrections --model {input.model:q} --settings {params.settings:q} "
        "{study.device} --out {output:q} |& tee -a {log:q} >&2"


rule english_judge:
    """Train the judge of the meaning check."""
    input:
        mined=study.input("mined"),
        files=study.files,
    output:
        directory("jobs/judges/english-judge/judge-{key}"),
    log:
        "logs/judges/english-judge/judge-{key}.log",
    benchmark:
        "logs/judges/english-judge/judge-{key}.benchmark.tsv"
    params:
        settings=study.settings,
    threads: study.cores
    resources:
        gpu=study.gpus,
        gpu_slots=study.gpu_slots,
    shell:
        "dpage job english_judge --mined {input.mined:q} --settings {params.settings:q} "
        "{study.device} --out {output:q} |& tee -a {log:q} >&2"


rule english_outputs:
    """Rewrite one file of test texts. With no model or judge given, use the package's."""
    input:
        model=study.input("model"),
        judge=study.input("judge"),
        files=study.files,
    output:
        directory("jobs/rewrites/english-outputs/outputs-{key}"),
    log:
        "logs/rewrites/english-outputs/outputs-{key}.log",
    benchmark:
        "logs/rewrites/english-outputs/outputs-{key}.benchmark.tsv"
    params:
        settings=study.settings,
    threads: study.cores
    shell:
        "dpage job english_outputs --model {input.model:q} --judge {input.judge:q} "
        "--settings {params.settings:q} --threads {study.params.threads} --out {output:q} "
        "|& tee -a {log:q} >&2"


rule english_report:
    """Write the tables, and the rewrites that have yet to be labelled."""
    input:
        outputs=study.input("outputs"),
        tempting=study.input("tempting"),
        spans=study.input("spans"),
        prose=study.input("prose"),
        files=study.files,
    output:
        directory("jobs/ready-results/english-report/report-{key}"),
    log:
        "logs/ready-results/english-report/report-{key}.log",
    params:
        settings=study.settings,
    threads: study.cores
    shell:
        "dpage job english_report --outputs {input.outputs:q} --tempting {input.tempting:q} "
        "--spans {input.spans:q} --prose {input.prose:q} --settings {params.settings:q} "
        "--out {output:q} |& tee -a {log:q} >&2"


rule english:
    """Train the ready model and its judge anew, and score them."""
    input:
        study.results("english"),


rule ready:
    """Score the ready model as the package has it."""
    input:
        study.results("ready"),
