"""The few numbers that `dvc metrics show` prints."""

from statistics import fmean

from dpage.experiments.paper.identity import BEAM, COPY, PLUS, Identity
from dpage.experiments.paper.report.measurements import Study, paper_systems, values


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
