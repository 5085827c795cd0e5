"""The sentences that open the page, each made from the results."""

from collections import Counter

from dpage.experiments.paper.identity import DPAGE, PLUS
from dpage.experiments.paper.measurements import UNTESTED, Corpus, Study
from dpage.experiments.paper.tables.verdicts import AS_PAPER, FAILS, HOLDS, IN_PART
from dpage.experiments.tables.formats import count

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
    """`verdicts` has one for each claim, of which the first is the paper's main one."""
    tally = Counter(verdicts)
    parts = [f"{n} {said[n > 1]}" for one, said in _VERDICTS.items() if (n := tally[one])]
    return (
        f"Of the paper's {len(verdicts)} claims, {_listed(parts)}; its main one, ten times the "
        f"baselines' diversity, {_VERDICTS[verdicts[0]][0]} here."
    )


def patterns(study: Study) -> str:
    def recovered(kind: str) -> list[str]:
        runs = [run for one in study.synthetic if not one.lacks for run in one.of_kind(kind)]
        return [
            f"{run.metrics['recovered']} of {len(run.metrics['confusion'][0])} in {run.corpus}"
            for run in runs
        ]

    if not recovered(DPAGE):
        return "Whether either learns the known patterns of a made-up corpus is not tested."
    ours, plus = _listed(recovered(DPAGE)), _listed(recovered(PLUS))
    return (
        f"Of the made-up corpora's patterns, D-PAGE learns {ours}, and D-PAGE+ {plus} (one seed)."
    )


def described(corpus: Corpus) -> str:
    what = _CORPORA.get(corpus.paper or corpus.facts["kind"], "pairs from a file")
    pairs = count(corpus.facts["stats"]["pairs"]["train"])
    if not corpus.paper:
        scale = "The paper used PPDB and Paralex, so its values do not compare with ours."
    elif corpus.facts["paper_scale"]:
        scale = "The paper used it too, and we follow its sizes and recipe."
    else:
        scale = "The paper used it too, but not with these sizes and this recipe."
    return f"{what}: {pairs} training pairs, {corpus.conditions}. {scale}"


def _listed(parts: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))
