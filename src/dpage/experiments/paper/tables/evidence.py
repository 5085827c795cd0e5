"""What the paper does not show: stronger baselines, more measures, error bars and leaks."""

from dpage.experiments.paper.identity import COPY, Identity
from dpage.experiments.paper.measurements import Corpus, Run, Study, mean, spread, values
from dpage.experiments.paper.tables.per_corpus import per_corpus
from dpage.experiments.tables.columns import MEASURES, RUN, SYSTEM, Column
from dpage.experiments.tables.formats import (
    between,
    count,
    decoder_names,
    fixed,
    over_seeds,
    padded,
    percent,
    places,
)
from dpage.experiments.tables.table import Table
from dpage.metrics.listed import METRICS

_BOUNDED = ["bleu", "ibleu", "pairwise_bleu", "jd", "coverage", "sacrebleu", "rouge_l"]
_STANDARD = ["sacrebleu", "rouge_l", "bertscore"]  # in a panel of their own, beside the BLEU
_SIGNED = ["sacrebleu", "bertscore"]  # a signature says how each of these was computed
_BY_DECODER = [
    *(MEASURES[metric.key] for metric in METRICS if metric.by_decoder),
    Column("length", "mean length in tokens", places(2)),
    Column("cut_or_padded", "outputs that only cut or pad the source", percent),
    Column("meaning", "meaning kept", fixed),
]


def _compared(corpus: Corpus, *ks: int) -> list[Run]:
    ours = [run for k in sorted({1, corpus.featured, *ks}) for run in corpus.with_outputs(k)]
    return corpus.first(Identity(COPY), corpus.backbone) + ours + corpus.outside()


@per_corpus(
    "Fidelity and diversity of every system",
    "Means over decoders and seeds. iBLEU (α = 0.8) takes off for copying the source. "
    "Self-BLEU is BLEU against the source. sacreBLEU is the standard BLEU, from 0 to 100. Lower "
    "pairwise BLEU means outputs that differ more. Agree alone is how often two decoders give the "
    "same text when neither knows of the other; a beam has only one best. The floor is the JD "
    "of the same outputs "
    "dealt to decoders at random. Coverage is the share of references written. A distinct "
    "system must give K new outputs, and flags those that it could not make so. SortedBeam "
    "writes the beam's very outputs, dealt to places by their words: a control for JD.",
    [
        *(*RUN, "outputs", "items", "seeds"),
        *(column for key, measure in MEASURES.items() for column in (measure, f"{key}_sd")),
        *(f"{key}_first_seed_{end}" for key in _BOUNDED for end in ("low", "high")),
        *(f"{key}_signature" for key in _SIGNED),
    ],
)
def evidence(table: Table, corpus: Corpus) -> None:
    bounded = [SYSTEM, *(MEASURES[key] for key in _BOUNDED)]
    firsts = _compared(corpus, *corpus.ks())
    means, spreads, bounds = [], [], []
    for first in firsts:
        runs, intervals = corpus.seeds(first.identity), first.metrics.get("intervals") or {}
        found = {key: values(runs, key) for key in MEASURES}
        sizes = first.metrics["decoders"], first.metrics["items"], len(runs)
        summaries = [summary(each) for each in found.values() for summary in (mean, spread)]
        ends = [end for key in _BOUNDED for end in intervals.get(key) or (None, None)]
        signatures = [first.metrics.get(f"{key}_signature") for key in _SIGNED]
        means.append(table.record(*first.labels, *sizes, *summaries, *ends, *signatures))
        for key, signature in zip(_SIGNED, signatures, strict=True):
            if signature:
                table.remark(f"{MEASURES[key].heading} on {corpus.name}: {signature}")
        if len(runs) > 1 and first.model:
            spreads.append({"system": first.name, **found})
        if intervals:
            bounds.append({"system": first.name, **intervals})
    where = corpus.heading(corpus.seeds(*(run.identity for run in firsts)))
    main = [measure for key, measure in MEASURES.items() if key not in _STANDARD]
    table.show_records(f"{where}: {corpus.conditions}", means, [SYSTEM, *main])
    if standard := [MEASURES[key] for key in _STANDARD if values(firsts, key)]:
        title = f"{where}: scores as other papers give them"
        table.show_records(title, means, [SYSTEM, MEASURES["bleu"], *standard])
    title = f"{where}: mean ± standard deviation"
    table.show_records(title, spreads, bounded, summary=over_seeds)
    title = f"{corpus.heading(firsts)}: 95% bootstrap intervals"
    table.show_records(title, bounds, bounded, summary=between)


@per_corpus(
    "Each decoder on its own",
    "Decoders can differ by cutting or padding the source and still say nothing new. Meaning, "
    "where measured, is the similarity of the output's sentence embedding to the source's.",
    [*RUN, "seed", "decoder", *_BY_DECODER],
    note="The CSV file has every K and every seed.",
)
def decoders(table: Table, corpus: Corpus) -> None:
    for first in _compared(corpus, *corpus.ks()):
        for run in corpus.seeds(first.identity):
            lists = [run.metrics.get(measure.key) for measure in _BY_DECODER]
            table.record_each((*run.labels, run.seed), *lists)
    runs = _compared(corpus)
    k = max([corpus.featured, *(run.metrics["decoders"] for run in corpus.outside())])
    for key, title, show in _BY_DECODER:
        measured = [run for run in runs if run.metrics.get(key)]
        rows = [[run.name, *padded(map(show, run.metrics[key]), k)] for run in measured]
        table.show(f"{corpus.heading(runs)}: {title}", ["System", *decoder_names(k)], rows)


def corpora(study: Study) -> Table:
    name, split = Column("corpus", "Corpus"), Column("split", "Split by")
    parts = {"train": "Training", "valid": "Validation", "test": "Test"}
    leaks = {"sources": "Source seen", "either_side": "Seen on either side"}
    leaks["reversed"] = "Seen reversed"
    pairs = [Column("read", "Read", count), Column("dropped", "Dropped", count)]
    pairs += [Column(f"{part}_pairs", heading, count) for part, heading in parts.items()]
    tested = Column("test_sources", "Test sources", count)
    overlaps = [Column(f"overlap_{leak}", heading, percent) for leak, heading in leaks.items()]
    reasons = sorted({why for one in study.corpora for why in one.facts["stats"]["dropped"]})
    table = Table(
        "The corpora",
        "Sizes after cleaning, and how much of each test set a model saw in training.",
        [
            name,
            "kind",
            split,
            *pairs,
            "train_sources",
            "valid_sources",
            tested,
            *overlaps,
            *(f"dropped_{why.replace(' ', '_')}" for why in reasons),
        ],
    )
    rows, drops = [], []
    for corpus in study.corpora:
        stats = corpus.facts["stats"]
        found = [stats["read"], sum(stats["dropped"].values())]
        found += [stats[unit][part] for unit in ("pairs", "sources") for part in parts]
        found += [stats["overlap"][leak] for leak in leaks]
        found += [stats["dropped"].get(why, 0) for why in reasons]
        rows.append(table.record(corpus.name, corpus.facts["kind"], stats["split"], *found))
        drops += [[corpus.name, why, count(n)] for why, n in stats["dropped"].items() if n]
    table.show_records("Pairs", rows, [name, *pairs, tested])
    table.show_records("Test data that training holds", rows, [name, split, *overlaps], "ll")
    table.show("Why pairs were dropped", ["Corpus", "Reason", "Pairs"], drops, "ll")
    return table
