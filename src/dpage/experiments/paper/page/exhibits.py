"""A table or a figure as the page holds it: with a number, a caption and files to take away."""

from base64 import b64encode
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from dpage.experiments.paper.figures.training import BATCHES
from dpage.experiments.paper.identity import DPAGE
from dpage.experiments.paper.measurements import Study
from dpage.experiments.tables.files import read_tables, to_csv, to_latex
from dpage.experiments.tables.table import Table, label

_FIGURES = {
    "figure1": ("The model", "As this study built it. The K decoders differ only in a pattern."),
    "figure2": (
        "The share of the training pairs that each pattern wins",
        f"In the first {BATCHES} batches, and in each epoch. The paper's settle close to 1/K.",
    ),
    "tradeoff": (
        "Fidelity against diversity",
        "Better is up and to the right. SortedBeam only reorders the beam's outputs, so its JD is "
        "what can be had for nothing; pairwise BLEU shows how far one source's outputs differ.",
    ),
    "curves": (
        "Fidelity against diversity, as each system's knob is turned",
        "Better is up and to the right. RerankedBeam has no patterns, and gets the same help as "
        "the two with contrast. BLEU rewards copying the source, and iBLEU charges for it.",
    ),
    "losses": ("Loss by epoch", "A model with patterns counts each pair under its best pattern."),
}
_EARLY_LEAD = (
    " Here one pattern takes up to {:.0%} of an early batch. Only a pair's winner is trained, and "
    "what an untrained model learns first helps on every pair, so a small lead feeds itself. The "
    "epochs show whether the others come back, and claim 12 is judged on the last."
)


@dataclass
class Exhibit:
    name: str  # its place on the page, and the stem of its downloads
    title: str
    caption: str
    files: dict[str, str] = field(default_factory=dict)  # by extension; a PNG is in base64
    table: Table | None = None
    label: str = ""  # the paper's number for it, until the page has numbered the others

    @property
    def kind(self) -> str:
        return "Table" if self.table else "Figure"

    @property
    def rows(self) -> list[dict[str, Any]]:
        assert self.table
        return [dict(zip(self.table.keys, row, strict=True)) for row in self.table.rows]


def of_table(name: str, table: Table) -> Exhibit:
    files = {"csv": to_csv(table), "tex": to_latex(table, name)}
    return Exhibit(name, table.title, table.caption, files, table, label(name).rstrip(". "))


def of_figure(stem: str, png: str, study: Study, prefix: str = "") -> Exhibit:
    name = prefix + stem
    title, caption = _FIGURES.get(stem, (stem.replace("_", " ").capitalize(), ""))
    if name == "figure2":
        models = [run.model for corpus in study.real for run in corpus.of_kind(DPAGE)]
        early = [max(one) for model in models for one in model["batch_shares"][:BATCHES]]
        caption += _EARLY_LEAD.format(max(early)) if max(early, default=0) > 0.9 else ""
    number = f"Figure {name[-1]}" if name in ("figure1", "figure2") else ""
    return Exhibit(name, title, caption, {"png": png}, label=number)


def read_exhibits(
    study: Study, tables: Path, figures: Path, target: str = ""
) -> dict[str, Exhibit]:
    """A target's tables by their stems, and its figures by their file names."""
    prefix = f"{target}-" if target else ""
    found = {stem: of_table(prefix + stem, table) for stem, table in read_tables(tables).items()}
    for path in sorted(figures.glob("*.png")):
        png = b64encode(path.read_bytes()).decode()
        found[path.name] = of_figure(path.stem, png, study, prefix and f"{prefix}figure-")
    return found
