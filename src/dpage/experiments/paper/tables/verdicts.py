"""The paper's claims, each judged on every corpus that can speak to it."""

from typing import NamedTuple

from dpage.experiments.paper import published
from dpage.experiments.paper.claims import CLAIMS, Claim, Finding, Results
from dpage.experiments.paper.measurements import UNTESTED, Corpus, Study, recipe
from dpage.experiments.tables.table import Bold, Cell, Table

HOLDS, FAILS, IN_PART = "holds", "does not hold", "holds in part"
AS_PAPER = "short, as in the paper"  # whose own table falls short of its text


class Verdict(NamedTuple):
    claim: str
    corpus: str
    recipe: str
    paper_scale: bool
    paper: str
    ours: str
    verdict: str
    rule: str
    why: str  # it was not tested


def judge(study: Study) -> list[Verdict]:
    verdicts = []
    for claim in CLAIMS:
        corpora = study.synthetic if claim.synthetic else study.real
        nothing = Corpus("no corpus", {}, study.featured)
        verdicts += [_judge(claim, corpus) for corpus in corpora or [nothing]]
    return verdicts


def overall(verdicts: list[Verdict]) -> str:
    """One verdict for a claim, from those of the corpora that test it."""
    found = {one.verdict for one in verdicts}
    if FAILS in found:
        return IN_PART if HOLDS in found else FAILS
    return next(verdict for verdict in (AS_PAPER, HOLDS, UNTESTED) if verdict in found)


def claims(study: Study) -> Table:
    table = Table(
        "The paper's claims",
        "A claim holds when its rule is true on every seed, and a verdict speaks only for the "
        "corpus named. claims.md and claims.csv give each rule, the paper's figures, and ours from "
        "the first seed that fails, or else from the first.",
        [*Verdict._fields, "number"],
    )
    details: dict[str, list[list[Cell]]] = {}
    grid: dict[str, dict[str, str]] = {claim.text: {} for claim in CLAIMS}
    numbers = {claim.text: number for number, claim in enumerate(CLAIMS, 1)}
    for v in judge(study):
        table.record(*v, numbers[v.claim])
        grid[v.claim][v.corpus] = v.verdict
        ours = f"{v.ours}; {v.why}" if v.why else v.ours
        row: list[Cell] = [str(numbers[v.claim]), v.claim, v.paper, ours, Bold(v.verdict)]
        details.setdefault(_setting(v), []).append(row)
    for synthetic, title in enumerate(["Claims about real text", "Claims about synthetic corpora"]):
        texts = [claim.text for claim in CLAIMS if claim.synthetic == synthetic]
        rows = [[str(numbers[text]), text, *grid[text].values()] for text in texts]
        corpora = list(grid[texts[0]])
        table.show(title, ["No.", "Claim", *corpora], rows, "rp" + "l" * len(corpora))
    # The rest is too long for one printed page.
    for title, panel in details.items():
        header = ["No.", "Claim", "Paper", "Ours", "Verdict"]
        table.show(title, header, panel, "rpppl", in_latex=False)
    rules = [[str(numbers[claim.text]), claim.rule] for claim in CLAIMS]
    table.show("The rules", ["No.", "Holds when"], rules, "rp", in_latex=False)
    return table


def _setting(verdict: Verdict) -> str:
    if not verdict.recipe:
        return verdict.corpus
    scale = "at" if verdict.paper_scale else "not at"
    return f"{verdict.corpus}, {verdict.recipe} recipe, {scale} the paper's scale"


def _judge(claim: Claim, corpus: Corpus) -> Verdict:
    seeds = dict.fromkeys(run.seed for run in corpus.runs)
    findings = [found for seed in seeds if (found := claim.check(_ours(corpus, seed)))]
    held = sum(finding.holds for finding in findings)
    at_scale = bool(corpus.paper and corpus.facts["paper_scale"])
    ours = min(findings, key=lambda found: found.holds).figure if findings else "not measured"
    theirs = _theirs(claim, corpus)
    sure = [found for found in findings if not found.doubt]
    if not findings:
        why = "this study lacks the models for it"
    elif claim.needs_scale and not at_scale:
        why = "it needs the paper's corpus, sizes and recipe"
    else:
        why = "" if claim.of_training else corpus.lacks
    if not why and all(found.holds for found in sure):
        why = next((found.doubt for found in findings if found.doubt), "")
    verdict = UNTESTED if why else HOLDS if held == len(findings) else FAILS
    least = own.count if (own := theirs.get(corpus.paper or "")) else None
    if verdict == FAILS and least and all((found.count or 0) >= least for found in findings):
        verdict = AS_PAPER
    if not why and len(findings) > 1:
        ours += f"; true on {held} of {len(findings)} seeds"
    paper = "; ".join(f"{published.NAMES[name]}: {one.figure}" for name, one in theirs.items())
    where = corpus.name, recipe(corpus.runs), at_scale
    return Verdict(claim.text, *where, claim.in_words or paper, ours, verdict, claim.rule, why)


def _ours(corpus: Corpus, seed: int) -> Results:
    systems = {run.identity: run.metrics for run in corpus.runs if run.seed == seed}
    for run in corpus.runs:
        if run.seed == seed and (epochs := run.model.get("epochs")):
            # Scaled to the paper's epochs, since early stopping gives models different numbers.
            hours = run.model["seconds"] / 3600 * published.EPOCHS / len(epochs)
            systems[run.identity] = run.metrics | {"hours": hours, "shares": epochs[-1]["shares"]}
    return Results(systems, corpus.backbone, corpus.paper)


def _theirs(claim: Claim, corpus: Corpus) -> dict[str, Finding]:
    everywhere = published.SYNTHETIC if claim.synthetic else published.REAL
    return {
        name: finding
        for name in ([corpus.paper] if corpus.paper else everywhere)
        if (finding := claim.check(Results(published.FIGURES[name], published.BACKBONE, name)))
    }
