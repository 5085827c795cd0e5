"""A table's files: CSV, Markdown and LaTeX for people, and tables.json for the page."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
from tabulate import tabulate

from dpage.experiments.tables import escape
from dpage.experiments.tables.table import NOTHING, Bold, Cell, Panel, Table, label, pieces
from dpage.files import write_bytes

DATA = "tables.json"
_LINES_A_PAGE = 42


def write_tables(tables: dict[str, Table], folder: Path) -> None:
    for name, table in tables.items():
        write_bytes(folder / f"{name}.csv", to_csv(table).encode())
        write_bytes(folder / f"{name}.md", to_markdown(table, name).encode())
        write_bytes(folder / f"{name}.tex", to_latex(table, name).encode())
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
    blocks = [f"**{label(name)}{text(table.title)}.** {text(table.caption)}"]
    for panel in table.panels:
        grid = tabulate(
            [[_cell(cell, text, "**%s**") for cell in row] for row in panel.rows],
            [text(heading) for heading in panel.header],
            tablefmt="pipe",
            disable_numparse=True,
            colalign=["right" if column == "r" else "left" for column in panel.columns],
        )
        blocks += [f"*{text(panel.title).strip()}*", grid]
    blocks += [text(note) for note in table.notes] if table.panels else [NOTHING]
    return "\n\n".join(blocks) + "\n"


def to_latex(table: Table, name: str) -> str:
    lines = ["% Needs booktabs and graphicx; text beyond Latin scripts needs XeLaTeX or LuaLaTeX."]
    title = escape.latex(table.title)
    pages = _pages(table.panels)
    for number, panels in enumerate(pages):
        lines.append(r"\begin{table}[htbp]\centering\small")
        if number:
            lines.append(rf"\addtocounter{{table}}{{-1}}\caption[]{{{title} (continued).}}")
        else:
            caption = escape.latex(table.caption)
            lines.append(rf"\caption[{title}]{{{title}. {caption}}}\label{{tab:{name}}}")
        lines += [_tabular(panel) for panel in panels] or [NOTHING]
        if number == len(pages) - 1:
            lines += [rf"\smallskip{{\footnotesize {escape.latex(n)}\par}}" for n in table.notes]
        lines.append(r"\end{table}")
    return "\n".join(lines) + "\n"


def _cell(cell: Cell, text: Callable[[str], str], bold: str) -> str:
    return "".join(bold % text(p) if isinstance(p, Bold) else text(p) for p in pieces(cell))


def _pages(panels: list[Panel]) -> list[list[Panel]]:
    """Share the panels among floats, since a float cannot break across pages."""
    pages: list[list[Panel]] = [[]]
    used = 6  # by the caption
    for panel in panels:
        characters = 90 // max(2, panel.columns.count("p") + 1)
        longest = (max(len("".join(pieces(cell))) for cell in row) for row in panel.rows)
        lines = 4 + sum(1 + length // characters for length in longest)
        if pages[-1] and used + lines > _LINES_A_PAGE:
            pages.append([])
            used = 0
        pages[-1].append(panel)
        used += lines
    return pages


def _tabular(panel: Panel) -> str:
    def line(row: Sequence[Cell]) -> str:
        cells = [_cell(cell, escape.latex, r"\textbf{%s}") for cell in row]
        kinds = zip(cells, panel.columns, strict=True)
        # \raggedright takes over \\, so rows end in \tabularnewline.
        ragged = (rf"\raggedright {cell}" if kind == "p" else cell for cell, kind in kinds)
        return " & ".join(ragged) + r" \tabularnewline"

    paragraph = rf"p{{{0.8 / max(1, panel.columns.count('p')):.2f}\linewidth}}"
    return "\n".join(
        [
            rf"\medskip\emph{{{escape.latex(panel.title)}}}\par\smallskip",
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            rf"\begin{{tabular}}{{@{{}}{panel.columns.replace('p', paragraph)}@{{}}}}",
            r"\toprule",
            line(panel.header),
            r"\midrule",
            *map(line, panel.rows),
            r"\bottomrule",
            r"\end{tabular}}\par",
        ]
    )
