"""Corpus text stays text in every table format."""

import csv
import io

import pytest

from dpage.experiments.tables import escape
from dpage.experiments.tables.files import to_csv, to_markdown
from dpage.experiments.tables.table import Panel, Table


def table_of(text):
    return Table("T", "C", ["text", "n"], [[text, -1]], [Panel("P", ["Text"], [[text]])])


def through_csv(text):
    _, row = csv.reader(io.StringIO(to_csv(table_of(text))))
    return row


@pytest.mark.parametrize("text", ["null", "nan", "NA", "007", "1e5", "1.50", 'a, "b"', "漢字"])
def test_text_is_not_read_as_a_value(text):
    assert through_csv(text) == [text, "-1"]
    assert to_markdown(table_of(text), "t").splitlines()[-1].strip("| ") == text


@pytest.mark.parametrize("text", ["=1+1", "+1", "-lrb-", "@SUM(A1)", " =1"])
def test_a_spreadsheet_runs_no_text_as_a_formula(text):
    assert through_csv(text) == ["'" + text, "-1"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a|b", r"a\|b"),
        ("<b>&amp;", "&lt;b&gt;&amp;amp;"),
        ("*a* _b_ `c` $d$ [e](f) \\", r"\*a\* \_b\_ \`c\` \$d\$ \[e\](f) " + "\\\\"),
        ("a\nb\u2028c", "a b c"),
    ],
)
def test_markdown(text, expected):
    assert escape.markdown(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"\input{x}", r"\textbackslash{}input\{x\}"),
        ("5% & $_#", r"5\% \& \$\_\#"),
        ("[1] ~^", r"{[}1{]} \textasciitilde{}\textasciicircum{}"),
        ("--- '' μm", r"-{}-{}- '{}' $\mu$m"),
    ],
)
def test_latex(text, expected):
    assert escape.latex(text) == expected
