"""The few numbers that `dvc metrics show` prints."""

from dpage.report.measurements import Study, mean, paper_systems


def summary(study: Study) -> dict[str, dict[str, dict[str, float]]]:
    """Corpus, then system, then measure: means over decoders and seeds."""
    k = study.featured
    main = [*paper_systems(k), f"Beam-{k} distinct", f"D-PAGE+{k}", f"D-PAGE+{k} distinct"]
    numbers = {}
    for corpus in study.corpora:
        if corpus.facts["synthetic"]:
            names, measures = list(corpus.first_systems()), ["recovered"]
        else:
            names = ["Copy", corpus.backbone(), *main]
            measures = ["bleu", "ibleu", "pairwise_bleu", "jd"]
        numbers[corpus.name] = {
            name: {
                measure: float(f"{value:.5g}")
                for measure in measures
                if (value := mean(runs, measure)) is not None
            }
            for name in names
            if (runs := corpus.runs(name))
        }
    return numbers
