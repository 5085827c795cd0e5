"""The study's targets besides `all`."""


rule prepare:
    """`all`, as far as the corpora."""
    input:
        study.phase("prepare"),


rule train:
    """`all`, as far as the models."""
    input:
        study.phase("train"),


rule comparison:
    """D-PAGE+ and the baselines, over several seeds and splits."""
    input:
        study.results("comparison"),


rule ablations:
    """Each entry of `ablations` in params.yaml, beside the system that it varies."""
    input:
        study.results("ablations"),


rule sweeps:
    """How many seeds recover the five patterns of small synthetic sets."""
    input:
        study.results("sweeps"),


rule translators:
    """Whether the learnt patterns are the translators of the Bible."""
    input:
        study.results("translators"),


rule prune:
    """Delete the jobs that no preset names, except trained models."""
    localrule: True
    shell:
        "dpage prune {study.config:q}"
