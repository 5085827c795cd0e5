"""What the paper does not show: stronger baselines, more measures, error bars and leaks."""

from collections.abc import Callable
from functools import partial

from dpage.report.formats import (
    between,
    count,
    decoder_names,
    fixed,
    over_seeds,
    padded,
    percent,
    scientific,
)
from dpage.report.measurements import Corpus, Record, Study, all_systems, mean, scores, spread
from dpage.report.table import Panel, Table

Measures = dict[str, tuple[str, Callable[[float | None], str]]]

MEASURES: Measures = {
    "bleu": ("BLEU", fixed),
    "ibleu": ("iBLEU", fixed),
    "pairwise_bleu": ("Pairwise BLEU", fixed),
    "jd": ("JD", scientific),
    "jd_floor": ("JD floor", scientific),
    "coverage": ("Coverage", percent),
    "copies": ("Copies", percent),
    "duplicates": ("Duplicates", percent),
    "flagged": ("Flagged", percent),
}
_BOUNDED = ["bleu", "ibleu", "pairwise_bleu", "jd", "coverage"]
_BY_DECODER: Measures = {
    "bleu": ("BLEU", fixed),
    "length": ("mean length in tokens", partial(fixed, places=2)),
    "cut_or_padded": ("outputs that only cut or pad the source", percent),
    "meaning": ("meaning kept", fixed),
}


def _compared(study: Study, corpus: Corpus, ks: list[int]) -> list[Record]:
    ks = sorted({study.featured, *ks})
    return corpus.named(["Copy", corpus.backbone(), *(n for k in ks for n in all_systems(k))])


def evidence(study: Study) -> Table:
    columns = ["corpus", "recipe", "system", "outputs", "items", "seeds"]
    columns += [measure + part for measure in MEASURES for part in ("", "_sd")]
    columns += [f"{measure}_first_seed_{end}" for measure in _BOUNDED for end in ("low", "high")]
    table = Table(
        "Fidelity and diversity of every system",
        "Means over decoders and seeds. iBLEU (α = 0.8) takes off for copying the source. Lower "
        "pairwise BLEU means outputs that differ more. The floor is the JD of the same outputs "
        "dealt to decoders at random. Coverage is the share of references written. A distinct "
        "system must give K new outputs, and flags those that it could not make so. SortedBeam "
        "writes the beam's very outputs, dealt to places by their words: a control for JD.",
        columns,
    )
    shows = [MEASURES[measure][1] for measure in _BOUNDED]
    for corpus in study.real:
        systems = _compared(study, corpus, corpus.ks())
        means, spreads, bounds, every = [], [], [], []
        for system in systems:
            name, metrics = system["name"], system["metrics"]
            runs = corpus.runs(name)
            intervals = [(metrics.get("intervals") or {}).get(measure) for measure in _BOUNDED]
            table.record(
                *(corpus.name, corpus.recipe(runs), name, metrics["decoders"], metrics["items"]),
                len(runs),
                *(summary(runs, measure) for measure in MEASURES for summary in (mean, spread)),
                *(end for interval in intervals for end in interval or (None, None)),
            )
            every += runs
            means.append([name, *(show(mean(runs, m)) for m, (_, show) in MEASURES.items())])
            if len(runs) > 1 and system["model"]:
                spreads.append([name, *map(over_seeds, (scores(runs, m) for m in _BOUNDED), shows)])
            if any(intervals):
                bounds.append([name, *map(between, intervals, shows)])
        titles = {measure: title for measure, (title, _) in MEASURES.items()}
        bounded = ["System", *(titles[measure] for measure in _BOUNDED)]
        where = corpus.heading(every)
        table.show(Panel(f"{where}: {conditions(corpus)}", ["System", *titles.values()], means))
        table.show(Panel(f"{where}: mean ± standard deviation", bounded, spreads))
        table.show(Panel(f"{corpus.heading(systems)}: 95% bootstrap intervals", bounded, bounds))
    return table


def conditions(corpus: Corpus) -> str:
    """What decides how hard a corpus's test is, and how noisy."""
    items = corpus.systems[0]["metrics"]["items"] if corpus.systems else None
    return f"split by {corpus.facts['stats']['split']}, {count(items)} test items"


def decoders(study: Study) -> Table:
    table = Table(
        "Each decoder on its own",
        "Decoders can differ by cutting or padding the source and still say nothing new. Meaning, "
        "where measured, is the similarity of the output's sentence embedding to the source's.",
        ["corpus", "recipe", "system", "seed", "decoder", *_BY_DECODER],
    )
    for corpus in study.real:
        for system in _compared(study, corpus, corpus.ks()):
            for run in corpus.runs(system["name"]):
                where = corpus.name, corpus.recipe([run]), run["name"], run["seed"]
                lists = [run["metrics"].get(measure) for measure in _BY_DECODER]
                for k in range(run["metrics"]["decoders"]):
                    table.record(*where, k + 1, *(each[k] if each else None for each in lists))
        systems = _compared(study, corpus, [])
        for measure, (title, show) in _BY_DECODER.items():
            rows = [
                [system["name"], *padded(map(show, system["metrics"][measure]), study.featured)]
                for system in systems
                if system["metrics"].get(measure)
            ]
            header = ["System", *decoder_names(study.featured)]
            table.show(Panel(f"{corpus.heading(systems)}: {title}", header, rows))
    table.remark("The CSV file has every K and every seed.")
    return table


def corpora(study: Study) -> Table:
    parts = ["train", "valid", "test"]
    leaks = ["sources", "either_side", "reversed"]
    table = Table(
        "The corpora",
        "Sizes after cleaning, and how much of each test set a model saw in training.",
        ["corpus", "kind", "split", "read", "dropped"]
        + [f"{part}_{unit}" for unit in ("pairs", "sources") for part in parts]
        + [f"overlap_{leak}" for leak in leaks],
    )
    sizes, overlaps, drops = [], [], []
    for corpus in study.corpora:
        stats = corpus.facts["stats"]
        counts = [stats["read"], sum(stats["dropped"].values())]
        counts += [stats[unit][part] for unit in ("pairs", "sources") for part in parts]
        shares = [stats["overlap"][leak] for leak in leaks]
        table.record(corpus.name, corpus.facts["kind"], stats["split"], *counts, *shares)
        sizes.append([corpus.name, *map(count, counts[:5]), count(counts[-1])])
        overlaps.append([corpus.name, stats["split"], *map(percent, shares)])
        drops += [[corpus.name, why, count(n)] for why, n in stats["dropped"].items() if n]
    header = ["Corpus", "Read", "Dropped", "Training", "Validation", "Test", "Test sources"]
    table.show(Panel("Pairs", header, sizes))
    header = ["Corpus", "Split by", "Source seen", "Seen on either side", "Seen reversed"]
    table.show(Panel("Test data that training holds", header, overlaps, "ll"))
    table.show(Panel("Why pairs were dropped", ["Corpus", "Reason", "Pairs"], drops, "ll"))
    return table
