"""The paper's claims, each judged on every corpus that can speak to it."""

from typing import NamedTuple

from dpage.report import published
from dpage.report.claims import CLAIMS, Claim, Results
from dpage.report.measurements import Corpus, Study, recipe
from dpage.report.table import Bold, Cell, Table

HOLDS, FAILS, UNTESTED = "holds", "does not hold", "not tested at this scale"


class Verdict(NamedTuple):
    claim: str
    corpus: str
    recipe: str
    paper_scale: bool
    paper: str
    ours: str
    verdict: str
    rule: str


def judge(study: Study) -> list[Verdict]:
    verdicts = []
    for claim in CLAIMS:
        corpora = study.synthetic if claim.synthetic else study.real
        nothing = Corpus("no corpus", {}, study.featured)
        verdicts += [_judge(claim, corpus) for corpus in corpora or [nothing]]
    return verdicts


def claims(study: Study) -> Table:
    table = Table(
        "The paper's claims",
        "A claim holds when its rule is true on every seed; our figure is that of the first seed "
        "that fails, or else of the first. A verdict speaks only for the corpus and recipe named, "
        "and the paper's figures are for the corpora named with them.",
        Verdict._fields,
    )
    rows: dict[str, list[list[Cell]]] = {}
    numbers = {claim.text: str(number) for number, claim in enumerate(CLAIMS, 1)}
    for v in judge(study):
        table.record(*v)
        row: list[Cell] = [numbers[v.claim], v.claim, v.paper, v.ours, Bold(v.verdict)]
        rows.setdefault(setting(v), []).append(row)
    for title, panel in rows.items():
        table.show(title, ["No.", "Claim", "Paper", "Ours", "Verdict"], panel, "rpppl")
    rules = [[numbers[claim.text], claim.rule] for claim in CLAIMS]
    table.show("The rules", ["No.", "Holds when"], rules, "rp")
    return table


def setting(verdict: Verdict) -> str:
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
    noise_decides = any(f.noisy for f in findings) and all(f.holds or f.noisy for f in findings)
    if not findings or noise_decides or (claim.needs_scale and not at_scale):
        verdict = UNTESTED
    else:
        verdict = HOLDS if held == len(findings) else FAILS
        ours += f"; true on {held} of {len(findings)} seeds" if len(findings) > 1 else ""
    made_by, theirs = recipe(corpus.runs), _theirs(claim, corpus)
    return Verdict(claim.text, corpus.name, made_by, at_scale, theirs, ours, verdict, claim.rule)


def _ours(corpus: Corpus, seed: int) -> Results:
    systems = {run.identity: run.metrics for run in corpus.runs if run.seed == seed}
    for run in corpus.runs:
        if run.seed == seed and (epochs := run.model.get("epochs")):
            # Scaled to the paper's epochs, since early stopping gives models different numbers.
            hours = run.model["seconds"] / 3600 * published.EPOCHS / len(epochs)
            systems[run.identity] = run.metrics | {"hours": hours, "shares": epochs[-1]["shares"]}
    return Results(systems, corpus.backbone, corpus.paper)


def _theirs(claim: Claim, corpus: Corpus) -> str:
    everywhere = published.SYNTHETIC if claim.synthetic else published.REAL
    return claim.in_words or "; ".join(
        f"{published.NAMES[name]}: {finding.figure}"
        for name in ([corpus.paper] if corpus.paper else everywhere)
        if (finding := claim.check(Results(published.FIGURES[name], published.BACKBONE, name)))
    )
