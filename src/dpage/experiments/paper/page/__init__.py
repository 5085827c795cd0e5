"""report.html: one page that needs no other file and no network."""

from base64 import b64encode
from collections import Counter
from collections.abc import Sequence
from itertools import count

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from dpage.experiments.paper.claims import CLAIMS
from dpage.experiments.paper.measurements import FEWEST_ITEMS, Record, Study
from dpage.experiments.paper.page import opening
from dpage.experiments.paper.page.answer import AHEAD, BEHIND, answer
from dpage.experiments.paper.page.exhibits import Exhibit, of_table
from dpage.experiments.paper.page.samples import samples
from dpage.experiments.paper.tables import target, verdicts
from dpage.experiments.paper.tables.context import TERMS
from dpage.experiments.tables import table

_COLOURS = dict.fromkeys([verdicts.HOLDS, target.MET, AHEAD], "yes")
_COLOURS |= dict.fromkeys([verdicts.FAILS, target.NOT_MET, BEHIND], "no")
_COLOURS |= dict.fromkeys([verdicts.AS_PAPER, verdicts.IN_PART], "partly")
_HEADINGS = {  # of the targets whose names do not say what they are
    "ready": "The ready model, english, as it is shipped",
    "english": "Training the ready model again",
    "pretrained": "Patterns on a pretrained model",
    "augmentation": "Augmenting a classifier's training data",
}


def report(
    study: Study,
    groups: dict[str, dict[str, Exhibit]],
    sections: dict[str, dict[str, str]],
    paralex: Sequence[Record] = (),
) -> str:
    """`groups` has the exhibits of each target that is up to date, and `sections` names all.

    `paralex` has the rows of that preset's claims.csv.
    """
    own, result = groups["all"], answer(groups, study.featured)
    titles = Counter(one.title for group in groups.values() for one in group.values())
    for name in groups.keys() - {"all"}:
        for one in groups[name].values():
            one.title += f" ({name})" * (titles[one.title] > 1)
    # Each exhibit is shown once, so those at the top of the page leave their groups.
    evidence = groups[result.target]
    beside = ["curves.png", "aims"] if "curves.png" in evidence else ["tradeoff.png"]
    top = [of_table("answer", result.table), *map(evidence.pop, beside), own.pop("claims")]
    paper = {one.name: own.pop(name) for name, one in [*own.items()] if one.label}
    numbers = {"Table": count(1), "Figure": count(1)}
    for one in [*top, *(one for group in groups.values() for one in group.values())]:
        one.label = f"{one.kind} S{next(numbers[one.kind])}"
    judged = verdicts.judge(study)
    rows = [[one for one in judged if one.claim == claim.text] for claim in CLAIMS]
    overall = [verdicts.overall(each) for each in rows]
    return _template("report").render(
        title=f"D-PAGE, measured: the {study.preset} preset",
        conclusion=[
            (opening.claims(overall), "claims"),
            (f"{opening.basis(study)} {opening.on_paralex(overall, paralex)}".strip(), ""),
            (result.sentence, "beam"),
            (opening.patterns(study), "table08"),
        ],
        terms=TERMS.values(),
        headings=_HEADINGS,
        corpora={corpus.name: opening.described(corpus) for corpus in study.real},
        claims=zip(CLAIMS, overall, rows, strict=True),
        featured=study.featured,
        fewest=FEWEST_ITEMS,
        measured=[corpus.heading(corpus.runs) for corpus in study.corpora],
        samples={corpus.name: samples(corpus) for corpus in study.corpora},
        **{"top": top, "paper": paper, "groups": groups, "sections": sections},
    )


def section(name: str, tables: dict[str, table.Table]) -> str:
    """One target's tables, as a page of their own."""
    exhibits = [of_table(table.qualified(name, stem), one) for stem, one in tables.items()]
    return _template("frame").render(title=name, exhibits=exhibits)


def _template(name: str) -> Template:
    environment = Environment(
        loader=PackageLoader(__name__, ""),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.tests["bold"] = lambda piece: isinstance(piece, table.Bold)
    environment.filters["base64"] = lambda text: b64encode(text.encode()).decode()
    environment.globals.update(colours=_COLOURS, pieces=table.pieces, nothing=table.NOTHING)
    return environment.get_template(f"{name}.html.j2")
