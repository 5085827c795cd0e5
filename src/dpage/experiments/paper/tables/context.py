"""What a table or figure must say to be read on its own: its terms, and how its models differ."""

import re
from collections.abc import Iterable

from dpage.config.settings import HARMLESS, PLUS, Training
from dpage.experiments.paper import identity
from dpage.experiments.paper.measurements import Corpus, Record, Study
from dpage.experiments.tables import formats
from dpage.experiments.tables.table import Panel, Table, pieces

TERMS = {
    "JD": "JD, Jeffrey's divergence, is the paper's measure of diversity: the mean KL divergence "
    "between the word frequencies of two decoders.",
    "floor": "The floor of JD is what the same outputs score when they are dealt to the decoders "
    "at random, so it is the part that is only noise.",
    "Noise": "Noise is one of the paper's baselines: its decoder reads a random vector in place of "
    "a learnt pattern.",
    "VAE": "VAE, a variational autoencoder, is one of the paper's baselines: a random vector is "
    "added to its encoding of the source.",
}

_PAPER = Training().model_dump(exclude={"model", "patterns", "seed", *HARMLESS})
_WORDS = {  # for a setting that is not the paper's; any other is given as key=value
    "layers": "a depth of {layers}",
    "embedding": "embeddings of size {embedding}",
    "hidden": "{hidden} hidden units",
    "pattern_size": "patterns of size {pattern_size}",
    "bidirectional": "a bidirectional encoder",
    "input_feeding": "input feeding",
    "tied": "tied embeddings",
    "copying": "a pointer that copies source words",
    "dropout": "dropout {dropout:g}",
    "tokens": "{tokens}",
    "vocabulary": "a vocabulary of at most {vocabulary:,} tokens",
    "shortlist": "pairs assigned by a softmax over a batch's words and the {shortlist:,} commonest",
    "max_length": "texts of up to {max_length} tokens",
    "optimiser": "Adam",
    "learning_rate": "a learning rate of {learning_rate:g}",
    "schedule": "a {schedule} schedule",
    "batch": "batches of {batch:,} {batch_by}",
    "batch_by": "batches of {batch:,} {batch_by}",
    "epochs": "{epochs} epochs",
    "epoch_batches": "at most {epoch_batches:,} batches an epoch",
    "bf16": "bfloat16 if the GPU has it",
}


def with_context(table: Table, study: Study) -> Table:
    """Define the terms that the table uses, and name its models' departures in its caption."""
    # In a table of outputs or of words, a term may be the corpus's own text.
    if not {"paraphrase", "word"} & set(table.keys):
        for definition in _definitions([one for one in table.panels if one.in_latex], table.title):
            table.remark(definition)
        rest = _definitions([one for one in table.panels if not one.in_latex])
        others = [[one] for one in rest if one not in table.notes]
        table.show("Terms", ["Meaning"], others, "p", in_latex=False)
    if "kind" not in table.keys:  # that table is of the corpora alone
        named = {record.get("corpus") for record in table.records}
        corpora = [one for one in study.corpora if one.name in named or named == {None}]
        table.caption = f"{table.caption} {departures(corpora)}".strip()
    return table


def _definitions(panels: list[Panel], title: str = "") -> list[str]:
    cells = (cell for one in panels for row in (one.header, *one.rows) for cell in row)
    text = " ".join([title, *(piece for cell in cells for piece in pieces(cell))])
    return [meaning for term, meaning in TERMS.items() if re.search(rf"\b{term}s?\b", text)]


def departures(corpora: Iterable[Corpus]) -> str:
    """Sentences on each setting in which these corpora's models are not the paper's."""
    groups: dict[tuple[str, ...], list[str]] = {}
    for corpus in corpora:
        # Seq2Seq's depth and an ablation's change are named where they are shown.
        kinds = (identity.DPAGE, identity.PLUS)
        runs = [r for r in corpus.systems() if r.identity.kind in kinds and not r.identity.ablation]
        for found in dict.fromkeys(_differences(run.model) for run in runs):
            groups.setdefault(found, []).append(corpus.name)
    if not any(groups):
        return ""
    shared = [one for one in next(iter(groups)) if all(one in found for found in groups)]
    start = "Unlike the paper's, as we read it, these models have"
    sentences = [f"{start} {formats.listed(shared)}."] if shared else []
    for found, names in groups.items():
        if own := [one for one in found if one not in shared]:
            have = "also have" if shared else "depart from the paper's with"
            sentences.append(f"Those on {formats.listed(names)} {have} {formats.listed(own)}.")
    return " ".join(sentences)


def _differences(model: Record) -> tuple[str, ...]:
    settings = _PAPER | model["settings"]
    by_design = PLUS if model["identity"]["kind"] == identity.PLUS else {}
    no_effect = {
        "bf16": "CPU" in model["hardware"],
        "vocabulary": model["vocabulary"] < min(settings["vocabulary"], _PAPER["vocabulary"]),
    }
    found = []
    for key, theirs in _PAPER.items():
        if settings[key] == theirs or key in by_design or no_effect.get(key):
            continue
        if key == "init" and settings[key] is None:
            found.append("other initial weights")
        elif key in _WORDS:
            found.append(_WORDS[key].format(**settings))
        else:
            found.append(formats.settings({key: settings[key]}))
    return tuple(dict.fromkeys(found))
