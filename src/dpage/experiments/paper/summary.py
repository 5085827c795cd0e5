"""The few numbers that `dvc metrics show` prints."""

from statistics import fmean

from dpage.experiments.paper.identity import BEAM, COPY, DPAGE, PLUS, Identity
from dpage.experiments.paper.measurements import Study, paper_systems, values
from dpage.experiments.paper.systems import SYNTHETIC_PATTERNS


def summary(study: Study) -> dict[str, dict[str, dict[str, float]]]:
    """Corpus, then system, then measure: means over decoders and seeds."""
    k = study.featured
    ours = [Identity(BEAM, k, distinct=True), Identity(PLUS, k), Identity(PLUS, k, distinct=True)]
    numbers = {}
    for corpus in study.corpora:
        if corpus.facts["synthetic"]:
            runs, measures = corpus.systems(), ["recovered"]
        else:
            runs = corpus.first(Identity(COPY), corpus.backbone, *paper_systems(k), *ours)
            measures = ["bleu", "ibleu", "pairwise_bleu", "jd"]
        numbers[corpus.name] = {
            run.name: {
                measure: float(f"{fmean(found):.5g}")
                for measure in measures
                if (found := values(corpus.seeds(run.identity), measure))
            }
            for run in runs
        }
    return numbers


def headline(study: Study) -> dict[str, dict[str, float]]:
    """DVC's metrics: BLEU and JD on the first real corpus, and the mean of patterns recovered.

    Their names are short, and the same for every preset.
    """
    k, numbers = study.featured, summary(study)
    real = numbers[study.real[0].name]
    systems = {
        "beam": Identity(BEAM, k, distinct=True),
        "dpage": Identity(DPAGE, k),
        "plus": Identity(PLUS, k, distinct=True),
    }
    found = {
        short: {measure: real[system.name][measure] for measure in ("bleu", "jd")}
        for short, system in systems.items()
    }
    for short, kind in (("dpage", DPAGE), ("plus", PLUS)) if study.synthetic else ():
        name = Identity(kind, SYNTHETIC_PATTERNS).name
        found[short]["found"] = fmean(
            numbers[one.name][name]["recovered"] for one in study.synthetic
        )
    return found
