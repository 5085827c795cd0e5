"""A table or a figure as the page holds it: with a number, a caption and files to take away."""

import json
from base64 import b64encode
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from dpage.experiments.paper.figures.captions import CAPTIONS
from dpage.experiments.tables.files import read_tables, to_csv
from dpage.experiments.tables.latex import to_latex, to_tabular
from dpage.experiments.tables.table import Table, label, qualified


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
        return self.table.records


def of_table(name: str, table: Table) -> Exhibit:
    files = {"csv": to_csv(table), "tex": to_latex(table, name), "tabular.tex": to_tabular(table)}
    return Exhibit(name, table.title, table.caption, files, table, label(name).rstrip(". "))


def of_figure(name: str, png: str, title: str, caption: str = "") -> Exhibit:
    number = f"Figure {name[-1]}" if name in ("figure1", "figure2") else ""
    return Exhibit(name, title, caption, {"png": png}, label=number)


def read_exhibits(tables: Path, figures: Path, target: str = "") -> dict[str, Exhibit]:
    """A target's tables by their stems, and its figures by their file names."""
    read = read_tables(tables)
    found = {stem: of_table(qualified(target, stem), table) for stem, table in read.items()}
    captions = json.loads(path.read_bytes()) if (path := figures / CAPTIONS).exists() else {}
    for path in sorted(figures.glob("*.png")):
        name = qualified(target and f"{target}-figure", path.stem)
        texts = captions.get(path.stem) or {"title": path.stem.replace("_", " ").capitalize()}
        found[path.name] = of_figure(name, b64encode(path.read_bytes()).decode(), **texts)
    return found
