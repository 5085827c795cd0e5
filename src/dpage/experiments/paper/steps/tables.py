"""Write a target's tables, from its measurements."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from dpage.experiments.paper.identity import DPAGE, NOISE, PLUS, VAE
from dpage.experiments.paper.measurements import Study, read_measurements
from dpage.experiments.paper.page import section
from dpage.experiments.paper.summary import headline, summary
from dpage.experiments.paper.tables import evidence, paper
from dpage.experiments.paper.tables.ablations import ablations
from dpage.experiments.paper.tables.aims import aims
from dpage.experiments.paper.tables.confusion import confusion
from dpage.experiments.paper.tables.context import with_context
from dpage.experiments.paper.tables.curves import curves
from dpage.experiments.paper.tables.paired import paired
from dpage.experiments.paper.tables.sweeps import sweeps
from dpage.experiments.paper.tables.target import target
from dpage.experiments.paper.tables.translators import translators
from dpage.experiments.paper.tables.verdicts import claims
from dpage.experiments.tables.files import write_tables
from dpage.experiments.tables.table import Table
from dpage.files import write_bytes, write_json

Builders = dict[str, Callable[[Study], Table]]  # by the name of the table's files

EVIDENCE: Builders = {
    "target": target,
    "evidence": evidence.evidence,
    "decoders": evidence.decoders,
    "corpora": evidence.corpora,
}
PAPER: Builders = {
    "table01": paper.bleu,
    "table02": paper.depths,
    "table03": paper.diversity,
    "table04": paper.n_best,
    "table05": paper.lengths,
    "table06": paper.samples,
    "table07": paper.top_words,
    "table08": partial(confusion, kind=DPAGE),
    "table09": paper.training_time,
    "table10": paper.sari,
    "table11": partial(confusion, kind=NOISE),
    "table12": partial(confusion, kind=VAE),
    "confusion_plus": partial(confusion, kind=PLUS),
    "claims": claims,
}
TABLES: dict[str, Builders] = {  # by target
    "all": PAPER | EVIDENCE,
    "comparison": {"aims": aims, "curves": curves} | EVIDENCE,
    "ablations": {"ablations": ablations},
    "sweeps": {"sweeps": sweeps},
    "translators": {"translators": translators},
}


def tables(out: Path, measurements: Path) -> None:
    found = read_measurements(measurements)
    study, name = Study.read(found), found["target"]
    builders = TABLES[name] | ({"paired": paired} if found.get("paired") else {})
    made = {stem: with_context(build(study), study) for stem, build in builders.items()}
    if name == "all":
        write_tables(made, out / "tables")
        write_json(out / "metrics.json", summary(study))
        write_json(out / "headline.json", headline(study))
    else:
        write_tables(made, out, name)
        write_bytes(out / "section.html", section(name, made).encode())
