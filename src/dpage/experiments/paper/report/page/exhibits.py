"""A table or a figure as the page holds it: with a number, a caption and files to take away."""

import csv
from dataclasses import dataclass, field

from dpage.experiments.paper.identity import DPAGE
from dpage.experiments.paper.report.figures.training import BATCHES
from dpage.experiments.paper.report.measurements import Study
from dpage.experiments.tables.table import Table, as_files, from_markdown, label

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
    def rows(self) -> list[dict[str, str]]:
        return list(csv.DictReader(self.files["csv"].splitlines()))


def of_table(name: str, table: Table, files: dict[str, str] | None = None) -> Exhibit:
    files = files or as_files(table, name)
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


def from_files(target: str, files: dict[str, str], study: Study) -> dict[str, Exhibit]:
    """Whatever another target wrote: its tables by stem, and its figures by file name."""
    found = {}
    for file, text in files.items():
        stem, _, extension = file.rpartition(".")
        if extension == "png":
            found[file] = of_figure(stem, text, study, f"{target}-figure-")
        elif extension == "md" and f"{stem}.csv" in files:
            kept = {kind: files[f"{stem}.{kind}"] for kind in ("csv", "tex")}
            found[stem] = of_table(f"{target}-{stem}", from_markdown(text), kept)
    return found
