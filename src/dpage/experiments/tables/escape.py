"""Keeping text as text in CSV, Markdown and LaTeX. The page's template escapes HTML itself."""

import re

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029]")
_MARKDOWN = re.compile(r"[\\`*_\[\]|~$#]|:(?=//)|(?<=www)\.")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
_LATEX = str.maketrans(
    {symbol: "\\" + symbol for symbol in "&%$#_{}"}
    # At the start of a row these would be read as arguments of the line break before it.
    | {symbol: "{" + symbol + "}" for symbol in "[]*"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        '"': r"\texttt{\char34}",
        "±": r"$\pm$",
        "×": r"$\times$",
        "−": "$-$",
        "≥": r"$\geq$",
        "≤": r"$\leq$",
        "α": r"$\alpha$",
        "μ": r"$\mu$",
        "Δ": r"$\Delta$",
    }
)
_LIGATURES = re.compile(r"([-',])(?=\1)")


def one_line(text: str) -> str:
    return _CONTROLS.sub(" ", text)


def csv(text: str) -> str:
    """Put an apostrophe before what a spreadsheet would run as a formula."""
    text = one_line(text)
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text


def markdown(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", one_line(text)).translate(_ENTITIES)


def latex(text: str) -> str:
    return _LIGATURES.sub(r"\1{}", one_line(text).translate(_LATEX))
