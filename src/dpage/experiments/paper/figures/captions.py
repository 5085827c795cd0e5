"""Each figure's title and caption. They are kept out of the drawing, which a paper can then use."""

from dpage.experiments.paper import published
from dpage.experiments.paper.identity import DPAGE, Identity
from dpage.experiments.paper.measurements import Corpus, Study
from dpage.experiments.paper.tables.context import TERMS, departures
from dpage.experiments.paper.tables.curves import heading
from dpage.experiments.tables.formats import count

CAPTIONS = "captions.json"  # beside the figures: each one's title and caption, by its file's stem
BATCHES = 10  # of the start of training, in Figure 2

Caption = tuple[str, str]


def architecture(study: Study) -> Caption:
    corpora = study.real[:1]
    text = "The K decoders differ only in their pattern."
    for run in (run for one in corpora for run in one.first(Identity(DPAGE, study.featured))):
        text += f" This is {run.name} on {run.corpus}, with {count(run.model['parameters'])} "
        text += "parameters."
    return "The model", f"{text} {departures(corpora)}".strip()


def shares(study: Study) -> Caption:
    text = (
        f"In the first {BATCHES} batches, and in each epoch. The paper's own shares swing about "
        f"at first, and settle near {published.SHARE}, an equal share of five patterns."
    )
    models = [run.model for corpus in study.real for run in corpus.of_kind(DPAGE)]
    leads = [max(map(max, model["batch_shares"][:BATCHES]), default=0) for model in models]
    if (lead := max(leads, default=0)) > 0.9:
        text += (
            f" Here one pattern takes up to {lead:.0%} of an early batch: only a pair's winner is "
            "trained, so a small lead grows."
        )
        if not models[leads.index(lead)]["settings"]["dropout"]:
            text += (
                " These models have no dropout, whose noise would spread the pairs among the "
                "patterns; docs/results.md has the experiment."
            )
        text += " The epochs show whether the others come back."
    title = "The share of the training pairs that each pattern wins"
    return title, _measured(text, study.real, first_seed=True)


def losses(study: Study) -> Caption:
    text = "A model with patterns counts each pair under its best pattern."
    return "Loss by epoch", _measured(text, study.corpora, first_seed=True)


def tradeoff(study: Study) -> Caption:
    text = (
        f"Better is up and to the right. {TERMS['JD']} {TERMS['floor']} SortedBeam only reorders "
        "the beam's outputs, so its JD is what can be had for nothing. Pairwise BLEU shows how "
        "alike one source's outputs are. Any bars are one standard deviation over seeds."
    )
    return "Fidelity against diversity", _measured(text, study.real)


def curves(study: Study) -> Caption:
    corpora = [corpus for corpus in study.real if corpus.curves][:1]
    sentences = [
        "Better is up and to the right. RerankedBeam has no patterns, and gets the same help as "
        "the two with contrast. BLEU rewards copying the source, and iBLEU charges for it.",
        *(f"Measured on {heading(corpus)}." for corpus in corpora),
        departures(corpora),
    ]
    return "Fidelity against diversity, as each system's knob is turned", " ".join(sentences)


def _measured(text: str, corpora: list[Corpus], first_seed: bool = False) -> str:
    where = "; ".join(
        one.heading(one.systems()) if first_seed else f"{one.heading(one.runs)}, {one.conditions}"
        for one in corpora
    )
    return f"{text} Measured on {where or 'no corpus'}. {departures(corpora)}".strip()
