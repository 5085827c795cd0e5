"""The paper's tables for real corpora, from the first seed."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from statistics import fmean
from typing import Any

from dpage.experiments.paper import published
from dpage.experiments.paper.identity import DPAGE, SEQ2SEQ, Identity
from dpage.experiments.paper.measurements import RIVALS, Corpus, Run, Study, mean, paper_systems
from dpage.experiments.paper.tables.per_corpus import per_corpus
from dpage.experiments.tables.columns import MEASURES, MODEL, RUN, Column
from dpage.experiments.tables.formats import decoder_names, duration, fixed, padded, places, times
from dpage.experiments.tables.table import Bold, Cell, Table

SAMPLES = 5
_UNORDERED = "D-PAGE's decoders come in no set order, so ours need not line up with the paper's."
_BLEU, _TIME = MEASURES["bleu"], Column("seconds", "Time", duration)
_DISTINCT = [Column(f"distinct_{n}", f"Distinct-{n}", places(5)) for n in (1, 2)]
_DIVERSITY = [*_DISTINCT, MEASURES["jd"]]
_LENGTHS = ["source_length", "length", "delta"]
_TRAINING: list[Column | str] = [MODEL, "hardware", Column("epochs", "Epochs"), _TIME]
_COST = Column("cost", "Cost", lambda ratio: times(ratio, 1))


def _by_decoder(measure: str, definition: str) -> Callable[[Study], Table]:
    title = f"{measure.upper()} of each decoder"
    caption = f"{definition}, from 0 to 1. A beam's decoder k is its k-th best output."

    keys = [measure, f"paper_{measure}", f"mean_{measure}", f"paper_mean_{measure}"]

    @per_corpus(title, caption, [*RUN, "decoder", *keys], _UNORDERED, measure)
    def build(table: Table, corpus: Corpus) -> None:
        k, rows = max(corpus.ks(), default=0), []
        runs = corpus.first(*(Identity(kind, k) for kind in RIVALS)) + corpus.of_kind(DPAGE)
        for run in runs:
            found, theirs = run.metrics[measure], run.published(measure)
            means = [each and [fmean(each)] * len(each) for each in (found, theirs)]
            table.record_each(run.labels, found, theirs, *means)
            rows.append([run.name, *padded(map(fixed, found), k), fixed(fmean(found))])
        table.show(corpus.heading(runs), ["System", *decoder_names(k), "Mean"], rows)

    return build


bleu = _by_decoder("bleu", "Corpus BLEU-4 against all of a source's references")
sari = _by_decoder("sari", "SARI as Xu et al. (2016) define it")


@per_corpus(
    "Seq2Seq by depth",
    "BLEU of the best output, with this many LSTM layers in both encoder and decoder.",
    [*RUN, Column("layers", "Layers"), _BLEU, "paper_bleu"],
    paper="bleu",
)
def depths(table: Table, corpus: Corpus) -> None:
    runs, rows = corpus.of_kind(SEQ2SEQ), []
    for run in runs:
        (ours,), (theirs,) = run.metrics["bleu"], run.published("bleu") or [None]
        rows.append(table.record(*run.labels, run.identity.layers, ours, theirs))
    table.show_records(corpus.heading(runs), rows)


@per_corpus(
    "Diversity of the K outputs",
    "Distinct-n pools all K decoders, and is the share of their n-grams that are different. It "
    "and JD depend on the test set's size. A broken decoder raises both, so mean BLEU stands "
    "beside them.",
    [*RUN, *_DIVERSITY, _BLEU, *(f"paper_{measure.key}" for measure in (*_DIVERSITY, _BLEU))],
    paper="jd",
)
def diversity(table: Table, corpus: Corpus) -> None:
    runs, rows = corpus.first(*paper_systems(*corpus.ks())), []
    for run in runs:
        ours = [run.value(measure.key) for measure in (*_DIVERSITY, _BLEU)]
        theirs = [*(run.published(m.key) for m in _DIVERSITY), mean(run.published("bleu") or [])]
        rows.append(table.record(*run.labels, *ours, *theirs))
        table.remark(run.note("jd"))
    table.show_records(corpus.heading(runs), rows)


@per_corpus(
    "Variety within one decoder's beam",
    "Distinct-2 over the N best outputs of a single decoder.",
    ["corpus", "recipe", "decoder", "top", "distinct_2", "paper_distinct_2"],
    paper="distinct_2",
)
def n_best(table: Table, corpus: Corpus) -> None:
    runs = [run for run in corpus.systems() if run.identity.top]
    runs.sort(key=lambda run: (run.identity.k or 0, run.identity.decoder, run.identity.top))
    sizes = dict.fromkeys(run.identity.top for run in runs)
    rows: dict[Identity, dict[str, Any]] = {}
    for run in runs:
        decoder, top = replace(run.identity, top=None), run.identity.top
        ours, theirs = run.metrics["distinct_2"], run.published("distinct_2")
        table.record(*run.labels[:2], decoder.name, top, ours, theirs)
        rows.setdefault(decoder, {"decoder": decoder.name})[f"top_{top}"] = ours
    tops = [Column(f"top_{top}", f"Top {top}", places(5)) for top in sizes]
    table.show_records(corpus.heading(runs), rows.values(), [Column("decoder", "Decoder"), *tops])


@per_corpus(
    "Mean lengths, in tokens",
    "Δ is the gap between the decoders with the longest and the shortest outputs.",
    [*RUN, "decoder", *_LENGTHS, *(f"paper_{measure}" for measure in _LENGTHS)],
    _UNORDERED,
    paper="length",
)
def lengths(table: Table, corpus: Corpus) -> None:
    runs, rows = corpus.first(*paper_systems(corpus.featured)), []
    for run in runs:
        ours = _lengths(run.metrics["source_length"], run.metrics["length"])
        theirs = _lengths(run.published("source_length"), run.published("length"))
        table.record_each(run.labels, *ours, *(theirs or [[]] * 3))
        sources, found, gaps = ours
        rows.append([run.name, *map(fixed, [sources[0], *found, gaps[0]])])
    header = ["System", "Source", *decoder_names(corpus.featured), "Δ"]
    table.show(corpus.heading(runs), header, rows)


def _lengths(source: float, outputs: list[float] | None) -> list[list[float]]:
    """For each decoder: the source's length, its own, and Δ."""
    if not outputs:
        return []
    return [[source] * len(outputs), outputs, [max(outputs) - min(outputs)] * len(outputs)]


@per_corpus(
    "What D-PAGE-{k} writes",
    f"Ours are the first {SAMPLES} test items, however good or bad.",
    [*RUN, "item", "source", "decoder", "paraphrase", "paper_paraphrase"],
    paper="samples",
)
def samples(table: Table, corpus: Corpus) -> None:
    for run in corpus.first(Identity(DPAGE, corpus.featured)):
        rows = []
        for item, sample in enumerate(run.facts["samples"][:SAMPLES], 1):
            for k, text in enumerate(sample["paraphrases"], 1):
                table.record(*run.labels, item, sample["source"], k, text, None)
                rows.append([sample["source"] if k == 1 else "", f"D{k}", text])
        table.show(corpus.heading([run]), ["Source", "Decoder", "Output"], rows, "plp")


@per_corpus(
    "The words that set D-PAGE-{k}'s decoders apart",
    "Ranked by their part in a decoder's KL divergence from the others. Bold marks a word "
    "that only one decoder lists.",
    [*RUN, "decoder", "rank", "word", "paper_word"],
    _UNORDERED,
    paper="top_words",
)
def top_words(table: Table, corpus: Corpus) -> None:
    for run in corpus.first(Identity(DPAGE, corpus.featured)):
        lists = run.metrics["top_words"]
        table.record_grid(run.labels, lists, run.published("top_words"))
        uses = Counter(word for words in lists for word in words)
        rows: list[list[Cell]] = []
        for k, words in enumerate(lists, 1):
            marked = [Bold(word) if uses[word] == 1 else word for word in words]
            # Commas and full stops are words here, so they cannot separate the list.
            rows.append([f"D{k}", [piece for word in marked for piece in (" · ", word)][1:]])
        table.show(corpus.heading([run]), ["Decoder", "Words"], rows, "lp")


@per_corpus(
    "Training time",
    "A few seconds of each model's steps were timed with no other job on the device, and scaled "
    "to all its steps. Cost is the time for one epoch over Seq2Seq's.",
    ["corpus", "recipe", *_TRAINING, "paper_seconds", _COST, "paper_cost"],
    f"The paper's models ran on a {published.HARDWARE}.",
    paper="hours",
)
def training_time(table: Table, corpus: Corpus) -> None:
    runs, rows = corpus.first(corpus.backbone) + corpus.of_kind(DPAGE), []
    for run in runs:
        hardware, epochs, seconds = _training(run)
        _, base_epochs, base_seconds = _training(runs[0])
        theirs = (hours := run.published("hours")) and hours * 3600
        cost = seconds * base_epochs / (base_seconds * epochs) if base_seconds else None
        their_cost = hours and hours / published.figure(run.paper, published.BACKBONE, "hours")
        rows.append(table.record(*run.labels, hardware, epochs, seconds, theirs, cost, their_cost))
    table.show_records(corpus.heading(runs), rows)


def _training(run: Run) -> tuple[str, int, float]:
    if not run.model:  # one of the paper's
        return published.HARDWARE, published.EPOCHS, run.metrics["hours"] * 3600
    return run.model["timed_on"], len(run.model["epochs"]), run.model["seconds"]
