"""A table's files: CSV, Markdown and LaTeX for people, and tables.json for the page."""

import json
from pathlib import Path
from typing import Any

import pandas as pd
from tabulate import tabulate

from dpage.experiments.tables import escape
from dpage.experiments.tables.latex import to_latex, to_tabular
from dpage.experiments.tables.table import (
    NOTHING,
    Bold,
    Cell,
    Panel,
    Table,
    as_text,
    label,
    qualified,
)
from dpage.files import write_bytes

DATA = "tables.json"


def write_tables(tables: dict[str, Table], folder: Path, target: str = "") -> None:
    """`target` goes into the LaTeX labels, which then differ from every other target's."""
    for name, table in tables.items():
        write_bytes(folder / f"{name}.csv", to_csv(table).encode())
        write_bytes(folder / f"{name}.md", to_markdown(table, name).encode())
        write_bytes(folder / f"{name}.tex", to_latex(table, qualified(target, name)).encode())
        write_bytes(folder / f"{name}.tabular.tex", to_tabular(table).encode())
    data = {name: _as_data(table) for name, table in tables.items()}
    write_bytes(folder / DATA, json.dumps(data, ensure_ascii=False).encode())


def read_tables(folder: Path) -> dict[str, Table]:
    def bold(value: dict[str, Any]) -> Any:
        return Bold(value["bold"]) if value.keys() == {"bold"} else value

    data = json.loads((folder / DATA).read_bytes(), object_hook=bold)
    return {
        name: Table(**table | {"panels": [Panel(**panel) for panel in table["panels"]]})
        for name, table in data.items()
    }


def _as_data(table: Table) -> dict[str, Any]:
    def cell(value: Cell) -> Any:
        if isinstance(value, list):
            return list(map(cell, value))
        return {"bold": value} if isinstance(value, Bold) else value

    panels = [
        vars(panel) | {"rows": [list(map(cell, row)) for row in panel.rows]}
        for panel in table.panels
    ]
    return vars(table) | {"columns": table.keys, "panels": panels}


def to_csv(table: Table) -> str:
    rows = [[escape.csv(v) if isinstance(v, str) else v for v in row] for row in table.rows]
    # As objects, so that a gap does not turn a column's integers into floats.
    frame = pd.DataFrame(rows, columns=table.keys, dtype=object)
    return frame.to_csv(index=False, lineterminator="\n")


def to_markdown(table: Table, name: str) -> str:
    text = escape.markdown
    blocks = [f"**{label(name)}{text(table.title)}.** {text(table.full_caption)}"]
    for panel in table.panels:
        grid = tabulate(
            [[as_text(cell, text, "**%s**") for cell in row] for row in panel.rows],
            [text(heading) for heading in panel.header],
            tablefmt="pipe",
            disable_numparse=True,
            colalign=["right" if column == "r" else "left" for column in panel.columns],
        )
        blocks += [f"*{text(panel.title).strip()}*", grid]
    blocks += [text(note) for note in table.notes] if table.panels else [NOTHING]
    return "\n\n".join(blocks) + "\n"
