"""The paper's tables for real corpora, from the first seed."""

from collections import Counter
from statistics import fmean

from dpage.report import published
from dpage.report.formats import decoder_names, duration, fixed, padded, scientific, times
from dpage.report.measurements import BASELINES, Study, heading, numbered, paper_systems, recipe
from dpage.report.table import Bold, Cell, Panel, Table

SAMPLES = 5
_UNORDERED = "D-PAGE's decoders come in no set order, so ours need not line up with the paper's."


def bleu(study: Study) -> Table:
    caption = "Corpus BLEU-4 against all of a source's references, from 0 to 1."
    return _by_decoder(study, "bleu", "BLEU of each decoder", caption)


def sari(study: Study) -> Table:
    caption = "SARI as Xu et al. (2016) define it, from 0 to 1."
    return _by_decoder(study, "sari", "SARI of each decoder", caption)


def _by_decoder(study: Study, measure: str, title: str, caption: str) -> Table:
    caption += " A beam's decoder k is its k-th best output."
    columns = ["corpus", "recipe", "system", "decoder", measure, f"paper_{measure}"]
    table = Table(title, caption, columns)
    for corpus in study.real:
        ks = corpus.ks()
        k = max(ks, default=0)
        systems = corpus.named([f"{name}-{k}" for name in BASELINES] + [f"D-PAGE-{k}" for k in ks])
        rows = []
        for system in systems:
            name, ours = system["name"], system["metrics"][measure]
            theirs = published.figure(corpus.paper, name, measure)
            for i, value in enumerate(ours):
                paper = theirs[i] if theirs else None
                table.record(corpus.name, corpus.recipe([system]), name, i + 1, value, paper)
            rows.append([name, *padded(map(fixed, ours), k), fixed(fmean(ours))])
            if theirs:
                cells = padded(map(fixed, theirs), k)
                rows.append([f"{name} (paper)", *cells, fixed(fmean(theirs))])
                table.remark(_UNORDERED)
        table.show(Panel(corpus.heading(systems), ["System", *decoder_names(k), "Mean"], rows))
    return table


def depths(study: Study) -> Table:
    caption = "BLEU of the best output, with this many LSTM layers in both encoder and decoder."
    columns = ["corpus", "recipe", "system", "layers", "bleu", "paper_bleu"]
    table = Table("Seq2Seq by depth", caption, columns)
    for corpus in study.real:
        layers = numbered(corpus.first_systems(), "Seq2Seq-L")
        systems = corpus.named(f"Seq2Seq-L{n}" for n in layers)
        rows = []
        for n, system in zip(layers, systems, strict=True):
            name, (ours,) = system["name"], system["metrics"]["bleu"]
            (paper,) = published.figure(corpus.paper, name, "bleu") or [None]
            table.record(corpus.name, corpus.recipe([system]), name, n, ours, paper)
            rows.append([name, str(n), fixed(ours)] + ([fixed(paper)] if corpus.paper else []))
        header = ["System", "Layers", "BLEU"] + (["BLEU (paper)"] if corpus.paper else [])
        table.show(Panel(corpus.heading(systems), header, rows))
    return table


def diversity(study: Study) -> Table:
    measures = ["distinct_1", "distinct_2", "jd"]
    table = Table(
        "Diversity of the K outputs",
        "Distinct-n pools all K decoders; JD is the mean KL divergence between their word "
        "distributions. Both depend on the test set's size. A broken decoder raises them too, so "
        "mean BLEU stands beside them.",
        ["corpus", "recipe", "system", *measures, "bleu", *(f"paper_{m}" for m in measures)],
    )
    header = ["Distinct-1", "Distinct-2", "JD"]

    def cells(values: list[float | None]) -> list[str]:
        return [fixed(values[0], 5), fixed(values[1], 5), scientific(values[2])]

    for corpus in study.real:
        systems = corpus.named(name for k in corpus.ks() for name in paper_systems(k))
        rows = []
        for system in systems:
            name, fidelity = system["name"], fmean(system["metrics"]["bleu"])
            ours = [system["metrics"][measure] for measure in measures]
            theirs = [published.figure(corpus.paper, name, measure) for measure in measures]
            table.record(corpus.name, corpus.recipe([system]), name, *ours, fidelity, *theirs)
            table.remark(published.note(corpus.paper, name, "jd"))
            rows.append([name, *cells(ours), fixed(fidelity)] + cells(theirs) * bool(corpus.paper))
        beside = [f"{measure} (paper)" for measure in header if corpus.paper]
        table.show(Panel(corpus.heading(systems), ["System", *header, "BLEU", *beside], rows))
    return table


def n_best(study: Study) -> Table:
    table = Table(
        "Variety within one decoder's beam",
        "Distinct-2 over the N best outputs of a single decoder.",
        ["corpus", "recipe", "decoder", "top", "distinct_2", "paper_distinct_2"],
    )
    for corpus in study.real:
        first = corpus.first_systems()
        lists = [name.rsplit(" top-", 1) for name in first if " top-" in name]
        tops = sorted({int(top) for _, top in lists})
        decoders = sorted({decoder for decoder, _ in lists}, key=lambda d: ("D-PAGE" in d, d))
        rows = []
        for decoder in decoders:
            ours, theirs = [], []
            for top in tops:
                name = f"{decoder} top-{top}"
                value = first[name]["metrics"]["distinct_2"] if name in first else None
                paper = published.figure(corpus.paper, name, "distinct_2")
                if name in first:
                    made_by = corpus.recipe([first[name]])
                    table.record(corpus.name, made_by, decoder, top, value, paper)
                ours.append(fixed(value, 5))
                theirs.append(fixed(paper, 5))
            rows.append([decoder, *ours, *(theirs if corpus.paper else [])])
        header = [f"Top {top}" for top in tops]
        header += [f"Top {top} (paper)" for top in tops if corpus.paper]
        systems = corpus.named(" top-".join(parts) for parts in lists)
        table.show(Panel(corpus.heading(systems), ["Decoder", *header], rows))
    return table


def lengths(study: Study) -> Table:
    measures = ["source_length", "length", "delta"]
    table = Table(
        "Mean lengths, in tokens",
        "Δ is the gap between the decoders with the longest and the shortest outputs.",
        ["corpus", "recipe", "system", "decoder", *measures, *(f"paper_{m}" for m in measures)],
    )

    def row(name: str, source: float, outputs: list[float]) -> list[str]:
        return [name, *map(fixed, [source, *outputs, max(outputs) - min(outputs)])]

    def decoder(i: int, source: float, outputs: list[float] | None) -> list[float | None]:
        return [source, outputs[i], max(outputs) - min(outputs)] if outputs else [None] * 3

    for corpus in study.real:
        systems = corpus.named(paper_systems(study.featured))
        rows = []
        for system in systems:
            name = system["name"]
            ours = [system["metrics"][measure] for measure in measures[:2]]
            theirs = [published.figure(corpus.paper, name, measure) for measure in measures[:2]]
            for i in range(study.featured):
                values = decoder(i, *ours) + decoder(i, *theirs)
                table.record(corpus.name, corpus.recipe([system]), name, i + 1, *values)
            rows.append(row(name, *ours))
            if all(theirs):
                rows.append(row(f"{name} (paper)", *theirs))
                table.remark(_UNORDERED)
        header = ["System", "Source", *decoder_names(study.featured), "Δ"]
        table.show(Panel(corpus.heading(systems), header, rows))
    return table


def samples(study: Study) -> Table:
    table = Table(
        f"What D-PAGE-{study.featured} writes",
        f"The first {SAMPLES} test items, however good or bad.",
        ["corpus", "recipe", "system", "item", "source", "decoder", "paraphrase"],
    )
    for corpus in study.real:
        for system in corpus.named([f"D-PAGE-{study.featured}"]):
            where = corpus.name, corpus.recipe([system]), system["name"]
            rows = []
            for item, sample in enumerate(system["samples"][:SAMPLES], 1):
                for k, text in enumerate(sample["paraphrases"], 1):
                    table.record(*where, item, sample["source"], k, text)
                    rows.append([sample["source"] if k == 1 else "", f"D{k}", text])
            header = ["Source", "Decoder", "Output"]
            table.show(Panel(corpus.heading([system]), header, rows, "plp"))
    return table


def top_words(study: Study) -> Table:
    table = Table(
        f"The words that set D-PAGE-{study.featured}'s decoders apart",
        "Ranked by their part in a decoder's KL divergence from the others. Bold marks a word "
        "that only one decoder lists.",
        ["corpus", "recipe", "system", "decoder", "rank", "word", "paper_word"],
    )

    def listed(lists: list[list[str]], suffix: str) -> list[list[Cell]]:
        uses = Counter(word for words in lists for word in words)
        rows: list[list[Cell]] = []
        for k, words in enumerate(lists, 1):
            marked = [Bold(word) if uses[word] == 1 else word for word in words]
            # Commas and full stops are words here, so they cannot separate the list.
            rows.append([f"D{k}{suffix}", [p for word in marked for p in (" · ", word)][1:]])
        return rows

    for corpus in study.real:
        for system in corpus.named([f"D-PAGE-{study.featured}"]):
            name, ours = system["name"], system["metrics"]["top_words"]
            theirs = [w.split() for w in published.figure(corpus.paper, name, "top_words") or []]
            made_by = corpus.recipe([system])
            for k, words in enumerate(ours):
                for rank, word in enumerate(words):
                    paper = theirs[k][rank] if theirs and rank < len(theirs[k]) else None
                    table.record(corpus.name, made_by, name, k + 1, rank + 1, word, paper)
            rows = listed(ours, "") + listed(theirs, " (paper)")
            table.show(Panel(corpus.heading([system]), ["Decoder", "Words"], rows, "lp"))
            table.remark(_UNORDERED if theirs else "")
    return table


def training_time(study: Study) -> Table:
    table = Table(
        "Training time",
        "Wall-clock time as recorded, so jobs that shared the machine count in it. Cost is the "
        "time for one epoch over Seq2Seq's.",
        ["corpus", "recipe", "model", "hardware", "epochs", "seconds", "paper_seconds"],
    )
    for corpus in study.real:
        first = corpus.first_models()
        names = [corpus.backbone(), *(f"D-PAGE-{k}" for k in corpus.ks())]
        models = [first[name] for name in names if name in first]
        rows = []
        for model in models:
            name, seconds, epochs = model["name"], model["seconds"], len(model["epochs"])
            hours = published.figure(corpus.paper, name, "hours")
            paper = hours and hours * 3600
            hardware = model["hardware"]
            table.record(corpus.name, model["recipe"], name, hardware, epochs, seconds, paper)
            cost = times(seconds * len(models[0]["epochs"]), models[0]["seconds"] * epochs)
            rows.append([name, hardware, str(epochs), duration(seconds), cost])
            if corpus.paper:
                rows[-1].append(duration(paper))
                table.remark(f"The paper ran {published.EPOCHS} epochs on a {published.HARDWARE}.")
        header = ["Model", "Hardware", "Epochs", "Time", "Cost"]
        header += ["Time (paper)"] if corpus.paper else []
        table.show(Panel(heading(corpus.name, recipe(models), models), header, rows, "ll"))
    return table
