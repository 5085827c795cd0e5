"""The files that a reader takes away: CSV with all of the page's numbers, and LaTeX."""

import csv
import io
import re
from pathlib import Path

import pytest

from dpage.experiments.paper.measurements import Study
from dpage.experiments.paper.page import section
from dpage.experiments.paper.page.answer import answer
from dpage.experiments.paper.page.exhibits import of_table
from dpage.experiments.paper.steps.tables import TABLES
from dpage.experiments.paper.tables.context import with_context
from dpage.experiments.tables.files import to_csv, to_markdown
from dpage.experiments.tables.latex import to_latex, to_tabular
from dpage.experiments.tables.table import Panel, Table

NUMBER = re.compile(r"(?<![\w.-])(-?\d+(?:\.(\d+))?(?:e([-+]\d+))?)(%| h| min)?")
UNITS = {"": 1, "%": 0.01, " min": 60, " h": 3600}


def numbers(text):
    """Each number in a text, the most by which rounding moved it, and whether it has decimals."""
    for digits, places, power, unit in NUMBER.findall(text.replace("−", "-").replace(",", "")):
        yield (
            float(digits) * UNITS[unit],
            0.501 * 10 ** (int(power or 0) - len(places)) * UNITS[unit],
            bool(places or power),
        )


def missing_from_csv(table):
    _, *rows = csv.reader(io.StringIO(to_csv(table)))
    held = {one for row in rows for cell in row for one in numbers(cell)}
    cells = re.findall("<td[^>]*>(.*?)</td>", section("", {"t": table}), re.DOTALL)
    assert cells
    shown = {one for cell in cells for one in numbers(re.sub(r"<.*?>|&#\d+;", "", cell))}
    # A cost of 2.0 is not to be found in a count of 2.
    return [
        value
        for value, slack, decimal in shown
        if not any(abs(value - v) <= slack and has >= decimal for v, _, has in held)
    ]


@pytest.fixture(scope="module")
def study(fake):
    """With one of the paper's corpora and one that is not, and something for every target."""
    made = fake(real=("meteor", "ppdb"), ks=(2, 4), seeds=(1, 2))
    made["corpora"]["meteor"]["stats"]["dropped"]["too long"] = 4321
    made["ablations"] = [{"name": "plain", "parent": "D-PAGE-4 distinct", "overrides": {}}]
    for one in [*made["systems"]]:
        seed = one["seed"]
        one |= {"sweep": "sweep", "task": one["corpus"], "target": 2}
        if one["name"] == "D-PAGE-2":
            found = {"accuracy": 0.31 * seed, "chance": 0.11 * seed, "nmi": 0.23 * seed}
            one["metrics"]["recovery"] = found | {"counts": [[40 + seed, 17], [13, 29]]}
        if one["name"] == "D-PAGE+4 distinct":
            identity = one["identity"] | {"ablation": "plain", "k": 3}
            made["systems"].append(one | {"name": "plain", "identity": identity})
    for one in made["curves"]:
        for point in one["points"]:
            point["pairwise_bleu"] += 0.0131 * one["seed"]
    return Study.read(made)


@pytest.mark.parametrize(
    ("target", "name"), [(target, name) for target in TABLES for name in TABLES[target]]
)
def test_a_csv_file_holds_every_number_that_the_page_shows(study, target, name):
    if target == "sweeps":
        study = Study(study.preset, study.featured, study.synthetic, [])
    assert not missing_from_csv(TABLES[target][name](study))


def test_so_does_that_of_the_pages_answer(study):
    own = {name: of_table(name, TABLES["all"][name](study)) for name in ("target", "evidence")}
    assert not missing_from_csv(answer({"all": own}, 4).table)


def test_the_papers_values_are_in_rows_and_columns_of_their_own(study):
    records = TABLES["all"]["table09"](study).records
    (row,) = (r for r in records if (r["corpus"], r["model"]) == ("paper:paralex", "D-PAGE-2"))
    assert (row["seconds"], row["cost"]) == (None, None)
    assert (row["paper_seconds"], row["paper_cost"]) == pytest.approx((29.97 * 3600, 29.97 / 14.99))


@pytest.mark.parametrize(
    ("name", "theirs"), [("table02", "0.164"), ("table08", "0.369"), ("claims", "PPDB")]
)
def test_a_bare_tabular_has_our_values_alone(study, name, theirs):
    table = TABLES["all"][name](study)
    bare = to_tabular(table)
    assert theirs in to_csv(table) and theirs not in bare
    assert set(re.findall(r"\\begin\{(\w+)", bare)) == {"tabular"} and "caption" not in bare


def test_a_title_cannot_leave_its_comment():
    bare = to_tabular(Table("", "", [], panels=[Panel("a\n\\input{b}", ["c"], [["d"]])]))
    assert "\n% a \\input{b}\n" in bare


def test_no_two_targets_share_a_label(fake, written):
    measured = fake(synthetic=(), ks=(4,))
    files = [
        path for name in ("all", "comparison") for path in written(measured, name).rglob("*.tex")
    ]
    labels = re.findall(r"\\label\{(.*?)\}", "".join(path.read_text("utf-8") for path in files))
    assert {"tab:evidence", "tab:comparison-evidence"} < set(labels)
    assert len(labels) == len(set(labels))


def test_the_claims_are_one_float_and_a_long_panel_is_several(study):
    table = with_context(TABLES["all"]["claims"](study), study)
    latex = to_latex(table, "claims")
    assert latex.count(r"\begin{table}") == 1
    # A term is defined only in the files that use it.
    assert "Jeffrey" in to_markdown(table, "claims") and "Jeffrey" not in latex
    long = to_latex(Table("", "", [], panels=[Panel("", ["a"], [["row"]] * 100)]), "long")
    assert [page.count("row") for page in long.split(r"\end{table}")[:-1]] == [38, 39, 23]


@pytest.mark.parametrize("preset", ["quick", "paralex"])
def test_the_committed_claims_are_one_float(preset):
    path = Path(__file__).parents[3] / "results" / preset / "tables" / "claims.tex"
    assert path.read_text("utf-8").count(r"\begin{table}") == 1
