"""report.html: one page that needs no other file and no network."""

from base64 import b64encode
from collections import Counter
from difflib import SequenceMatcher

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from dpage.report import table
from dpage.report.measurements import Corpus, Record, Study
from dpage.report.tables import verdicts

_SYNTHETIC_SAMPLES = 10  # they are long, and all alike
_REFERENCES = 5


def page(
    study: Study,
    tables: dict[str, table.Table],
    images: dict[str, bytes],
    sections: dict[str, str | None] | None = None,
) -> str:
    """`sections` holds what `section` made for each other target, or None if it has not run."""
    judged = verdicts.judge(study)
    claims: dict[str, list[verdicts.Verdict]] = {}
    for verdict in judged:
        claims.setdefault(verdict.claim, []).append(verdict)
    samples = [item for corpus in study.corpora for item in _samples(study, corpus)]
    return _template("page.html.j2").render(
        study=study,
        claims=claims,
        tally=Counter(verdict.verdict for verdict in judged),
        settings=list(dict.fromkeys(verdicts.setting(v) for v in judged if v.recipe)),
        sections=sections or {},
        tables=tables,
        images={name: b64encode(png).decode() for name, png in images.items()},
        samples=samples,
        corpora=list(dict.fromkeys(item["corpus"] for item in samples)),
        systems=list(dict.fromkeys(name for item in samples for name in item["outputs"])),
    )


def section(tables: dict[str, table.Table]) -> str:
    """Another target's tables, as a piece of the page."""
    return _template("page.section.j2").render(tables=tables)


def _template(name: str) -> Template:
    environment = Environment(
        loader=PackageLoader("dpage.report", ""),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.tests["bold"] = lambda piece: isinstance(piece, table.Bold)
    badges = {"holds": "yes", "met": "yes", "does not hold": "no", "not met": "no"}
    environment.globals.update(
        badges=badges, label=table.label, pieces=table.pieces, nothing=table.NOTHING
    )
    return environment.get_template(name)


def changes(source: str, output: str) -> list[tuple[str, bool | None]]:
    """The output in runs of words: True if new, False if kept, None if cut with nothing instead."""
    before, after = source.split(), output.split()
    edits = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    return [
        (" ".join(before[i:i_end]), None)
        if tag == "delete"
        else (" ".join(after[j:j_end]), tag != "equal")
        for tag, i, i_end, j, j_end in edits
    ]


def _samples(study: Study, corpus: Corpus) -> list[Record]:
    synthetic = corpus.facts["synthetic"]
    runs = corpus.systems() if synthetic else corpus.with_outputs(study.featured)[::-1]
    items: dict[int, Record] = {}
    for run in runs:
        for i, sample in enumerate(
            run.facts["samples"][: _SYNTHETIC_SAMPLES if synthetic else None]
        ):
            source, references = sample["source"], sample["references"]
            item = {"corpus": corpus.name, "source": source, "outputs": {}}
            item |= {"references": references[:_REFERENCES], "more": len(references[_REFERENCES:])}
            outputs = [changes(source, text) for text in sample["paraphrases"]]
            items.setdefault(i, item)["outputs"][run.name] = outputs
    return list(items.values())
