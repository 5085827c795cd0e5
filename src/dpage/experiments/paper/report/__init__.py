"""Tables, figures and the report page, from a study's measurements. Nothing here imports torch.

Each entry point takes the measurements as plain JSON, and the preset's results folder.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from dpage.experiments.paper.identity import DPAGE, NOISE, PLUS, VAE
from dpage.experiments.paper.report.figures.architecture import architecture
from dpage.experiments.paper.report.figures.canvas import Drawing, render
from dpage.experiments.paper.report.figures.curves import curves as draw_curves
from dpage.experiments.paper.report.figures.tradeoff import tradeoff
from dpage.experiments.paper.report.figures.training import losses, shares
from dpage.experiments.paper.report.measurements import Record, Study
from dpage.experiments.paper.report.page import page, section
from dpage.experiments.paper.report.summary import summary
from dpage.experiments.paper.report.tables import evidence, paper
from dpage.experiments.paper.report.tables.ablations import ablations
from dpage.experiments.paper.report.tables.aims import aims
from dpage.experiments.paper.report.tables.confusion import confusion
from dpage.experiments.paper.report.tables.curves import curves
from dpage.experiments.paper.report.tables.sweeps import sweeps
from dpage.experiments.paper.report.tables.target import target
from dpage.experiments.paper.report.tables.translators import translators
from dpage.experiments.paper.report.tables.verdicts import claims
from dpage.experiments.tables.table import Table, write_tables
from dpage.files import write_bytes, write_json

TABLES: dict[str, Callable[[Study], Table]] = {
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
    "target": target,
    "evidence": evidence.evidence,
    "decoders": evidence.decoders,
    "corpora": evidence.corpora,
}
FIGURES: dict[str, Drawing] = {"figure1": architecture, "figure2": shares, "tradeoff": tradeoff}


def write_paper(measurements: Record, out: Path) -> None:
    study = Study.read(measurements)
    tables = {name: build(study) for name, build in TABLES.items()}
    write_tables(tables, out / "tables")
    images = {name: render(draw, study, out / "figures" / name) for name, draw in FIGURES.items()}
    images["losses"] = render(losses, study)
    html = page(study, tables, images, measurements.get("sections", {}))
    write_bytes(out / "report.html", html.encode())
    write_json(out / "metrics.json", summary(study))


def write_sweeps(measurements: Record, out: Path) -> None:
    _write_target({"sweeps": sweeps(Study.read(measurements))}, out / "sweeps")


def write_ablations(measurements: Record, out: Path) -> None:
    table = ablations(Study.read(measurements), measurements["ablations"])
    _write_target({"ablations": table}, out / "ablations")


def write_comparison(measurements: Record, out: Path) -> None:
    study = Study.read(measurements)
    names = ["target", "evidence", "decoders", "corpora"]
    tables = {"aims": aims(study), "curves": curves(study)}
    _write_target(tables | {name: TABLES[name](study) for name in names}, out / "comparison")
    render(draw_curves, study, out / "comparison" / "curves")
    render(tradeoff, study, out / "comparison" / "tradeoff")


def write_translators(measurements: Record, out: Path) -> None:
    _write_target({"translators": translators(Study.read(measurements))}, out / "translators")


def _write_target(tables: dict[str, Table], folder: Path) -> None:
    write_tables(tables, folder)
    write_bytes(folder / "section.html", section(folder.name, tables).encode())
