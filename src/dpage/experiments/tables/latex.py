"""A table in LaTeX: as floats with a caption, or as a bare tabular of our values."""

from collections.abc import Sequence
from dataclasses import replace

from dpage.experiments.tables import escape
from dpage.experiments.tables.table import NOTHING, Cell, Panel, Table, as_text, pieces

# A page of the class `article` at 10 points, in lines and characters of a small font.
_LINES_A_PAGE, _CHARACTERS_A_LINE = 46, 80
_PANEL_LINES = 5  # for a panel's title, header and rules


def to_latex(table: Table, name: str) -> str:
    lines = ["% Needs booktabs and graphicx; text beyond Latin scripts needs XeLaTeX or LuaLaTeX."]
    title = escape.latex(table.title)
    pages = _pages(table)
    for number, panels in enumerate(pages):
        lines.append(r"\begin{table}[htbp]\centering\small")
        if number:
            lines.append(rf"\addtocounter{{table}}{{-1}}\caption[]{{{title} (continued).}}")
        else:
            caption = escape.latex(table.full_caption)
            lines.append(rf"\caption[{title}]{{{title}. {caption}}}\label{{tab:{name}}}")
        for panel in panels:
            lines.append(rf"\medskip\emph{{{escape.latex(panel.title)}}}\par\smallskip")
            lines.append(r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%")
            lines.append(_tabular(panel) + r"}\par")
        if not table.panels:
            lines.append(NOTHING)
        if number == len(pages) - 1:
            lines += [rf"\smallskip{{\footnotesize {escape.latex(n)}\par}}" for n in table.notes]
        lines.append(r"\end{table}")
    return "\n".join(lines) + "\n"


def to_tabular(table: Table) -> str:
    """One tabular for each panel of our values, under a comment that gives the panel's title."""
    panels = [panel for panel in table.panels if panel.in_latex and not panel.theirs]
    blocks = [f"% {escape.one_line(panel.title)}\n{_tabular(panel)}" for panel in panels]
    return "% Needs booktabs.\n" + ("\n\n".join(blocks) or f"% {NOTHING}") + "\n"


def _pages(table: Table) -> list[list[Panel]]:
    """Share the panels among floats, since a float cannot break across pages."""
    notes = sum(map(_lines, table.notes)) * 0.8  # in a smaller font
    pages: list[list[Panel]] = [[]]
    free = _LINES_A_PAGE - 1 - _lines(table.title + table.full_caption) * 1.2  # in a larger font
    for panel in (panel for panel in table.panels if panel.in_latex):
        width = _CHARACTERS_A_LINE // max(1, panel.columns.count("p")) * 2 // 3
        heights = [
            max(_lines("".join(pieces(cell)), width) if kind == "p" else 1 for cell, kind in cells)
            for cells in (zip(row, panel.columns, strict=True) for row in panel.rows)
        ]
        if pages[-1] and _PANEL_LINES + sum(heights) > free:
            pages.append([])
            free = _LINES_A_PAGE - 2
        free -= _PANEL_LINES
        start = 0
        for end, height in enumerate(heights):
            if height > free and end > start:  # a panel that is longer than a page
                pages[-1].append(replace(panel, rows=panel.rows[start:end]))
                pages.append([])
                start, free = end, _LINES_A_PAGE - 2 - _PANEL_LINES
            free -= height
        pages[-1].append(replace(panel, rows=panel.rows[start:]))
    return [*pages, []] if notes > max(free, 0) else pages


def _lines(text: str, width: int = _CHARACTERS_A_LINE) -> int:
    return 1 + len(text) // width


def _tabular(panel: Panel) -> str:
    def line(row: Sequence[Cell]) -> str:
        cells = [as_text(cell, escape.latex, r"\textbf{%s}") for cell in row]
        kinds = zip(cells, panel.columns, strict=True)
        # \raggedright takes over \\, so rows end in \tabularnewline.
        ragged = (rf"\raggedright {cell}" if kind == "p" else cell for cell, kind in kinds)
        return " & ".join(ragged) + r" \tabularnewline"

    paragraph = rf"p{{{0.7 / max(1, panel.columns.count('p')):.2f}\linewidth}}"
    return "\n".join(
        [
            rf"\begin{{tabular}}{{@{{}}{panel.columns.replace('p', paragraph)}@{{}}}}",
            r"\toprule",
            line(panel.header),
            r"\midrule",
            *map(line, panel.rows),
            r"\bottomrule",
            r"\end{tabular}",
        ]
    )
