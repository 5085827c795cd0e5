"""The few numbers that DVC reads, under short names that are the same for every preset."""

from statistics import fmean
from typing import Any

from dpage.experiments.paper.identity import BEAM, DPAGE, PLUS, Identity
from dpage.experiments.paper.systems import SYNTHETIC_PATTERNS

HEADLINE = "headline.json"


def headline(metrics: dict[str, Any], measurements: dict[str, Any]) -> dict[str, dict[str, float]]:
    """From metrics.json: BLEU and JD on the first real corpus, and the mean of patterns found."""
    k, corpora = measurements["featured"], measurements["corpora"]
    real = next(metrics[name] for name, facts in corpora.items() if not facts["synthetic"])
    synthetic = [metrics[name] for name, facts in corpora.items() if facts["synthetic"]]
    systems = {
        "beam": Identity(BEAM, k, distinct=True),
        "dpage": Identity(DPAGE, k),
        "plus": Identity(PLUS, k, distinct=True),
    }
    numbers = {
        short: {measure: real[system.name][measure] for measure in ("bleu", "jd")}
        for short, system in systems.items()
    }
    for short, kind in (("dpage", DPAGE), ("plus", PLUS)) if synthetic else ():
        name = Identity(kind, SYNTHETIC_PATTERNS).name
        numbers[short]["found"] = fmean(corpus[name]["recovered"] for corpus in synthetic)
    return numbers
