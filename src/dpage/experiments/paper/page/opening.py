"""The sentences that open the page, each made from the results."""

from collections import Counter
from collections.abc import Sequence

from dpage.config.settings import Training
from dpage.data.prepare import UNCOMMON
from dpage.experiments.paper.claims import CLAIMS
from dpage.experiments.paper.identity import DPAGE, PLUS
from dpage.experiments.paper.measurements import UNTESTED, Corpus, Record, Study
from dpage.experiments.paper.tables.verdicts import AS_PAPER, FAILS, HOLDS, IN_PART
from dpage.experiments.tables.formats import count, listed

_CORPORA = {
    "meteor": "short phrases from the paraphrase table of the Meteor metric",
    "ppdb": "phrases from the Paraphrase Database",
    "paralex": "questions that the users of WikiAnswers marked as the same",
    "bible": "translations of the same verse",
    "toy": "sentences from a small made-up grammar, good only for trying the workflow",
}
_VERDICTS = {  # as said of one claim, and of several
    HOLDS: ("holds", "hold"),
    IN_PART: ("holds on some corpora", "hold on some corpora"),
    AS_PAPER: ("falls short as in the paper's own table", "fall short as in its own tables"),
    FAILS: ("does not hold", "do not hold"),
    UNTESTED: ("is not tested", "are not tested"),
}


def claims(verdicts: list[str]) -> str:
    """`verdicts` has one for each of `CLAIMS`, of which the first is the paper's main one."""

    def counted(synthetic: bool) -> tuple[int, str]:
        pairs = zip(CLAIMS, verdicts, strict=True)
        tally = Counter(verdict for claim, verdict in pairs if claim.synthetic == synthetic)
        parts = [f"{n} {said[n > 1]}" for one, said in _VERDICTS.items() if (n := tally[one])]
        return tally.total(), listed(parts)

    (real, on_real), (synthetic, on_synthetic) = counted(False), counted(True)
    return (
        f"Of the paper's {real} claims about real text, {on_real}. Its main one, ten times the "
        f"baselines' diversity, {_VERDICTS[verdicts[0]][0]} here. Of its {synthetic} claims about "
        f"synthetic corpora, {on_synthetic}."
    )


def basis(study: Study) -> str:
    """The seeds and the size of the models that the verdicts on real text rest on."""
    runs = [run for corpus in study.real for run in corpus.of_kind(DPAGE)]
    if not runs:
        return ""
    seeds = len({run.seed for corpus in study.real for run in corpus.runs})
    hidden, theirs = max(run.model["settings"]["hidden"] for run in runs), Training().hidden
    size = "tiny " if 4 * hidden <= theirs else "small " if hidden < theirs else ""
    parameters = max(run.model["parameters"] for run in runs)
    return (
        f"These verdicts are of {size}models and {'one seed' if seeds == 1 else f'{seeds} seeds'}. "
        f"D-PAGE has {hidden} hidden units here and at most {count(parameters)} parameters; the "
        f"paper's toolkit has {theirs} units by default."
    )


def on_paralex(verdicts: list[str], rows: Sequence[Record]) -> str:
    """Which verdicts on real text differ in `rows`, the claims.csv of the preset `paralex`."""
    theirs = {row["claim"]: row["verdict"] for row in rows}
    compared = [
        (number, ours, theirs[claim.text])
        for number, (claim, ours) in enumerate(zip(CLAIMS, verdicts, strict=True), 1)
        if not claim.synthetic and theirs.get(claim.text) in _VERDICTS
    ]
    if not compared:
        return ""
    found = [f"claim {n} {_VERDICTS[there][0]}" for n, here, there in compared if here != there]
    start = "In results/paralex, on a sample of the paper's corpus Paralex,"
    if not found:
        return f"{start} the verdicts are the same."
    return f"{start} {len(found)} of them differ{'s' * (len(found) == 1)}: {listed(found)}."


def patterns(study: Study) -> str:
    def recovered(kind: str) -> list[str]:
        runs = [run for one in study.synthetic if not one.lacks for run in one.of_kind(kind)]
        return [
            f"{run.metrics['recovered']} of {len(run.metrics['confusion'][0])} in {run.corpus}"
            for run in runs
        ]

    if not recovered(DPAGE):
        return "Whether either learns the known patterns of a synthetic corpus is not tested."
    ours, plus = listed(recovered(DPAGE)), listed(recovered(PLUS))
    return (
        f"Of the synthetic corpora's patterns, D-PAGE learns {ours}, and D-PAGE+ {plus} (one seed)."
    )


def described(corpus: Corpus) -> str:
    what = _CORPORA.get(corpus.paper or corpus.facts["kind"], "pairs from a file")
    stats = corpus.facts["stats"]
    pairs = count(stats["pairs"]["train"])
    if uncommon := stats["dropped"].get(UNCOMMON):
        what += f", without the {count(uncommon)} pairs that hold an uncommon word"
    if not corpus.paper:
        scale = "The paper used PPDB and Paralex, so its values do not compare with ours."
    elif corpus.facts["paper_scale"]:
        scale = "The paper used it too, and we follow its sizes and recipe."
    else:
        scale = "The paper used it too, but not with these sizes and this recipe."
    return f"{what}: {pairs} training pairs, {corpus.conditions}. {scale}"
