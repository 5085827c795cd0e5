"""The aims for patterns that differ by themselves: each can fail, and the page says which did."""

import pytest

from dpage.experiments.paper.measurements import Curve, Study
from dpage.experiments.paper.page.answer import answer
from dpage.experiments.paper.page.exhibits import of_table
from dpage.experiments.paper.steps.tables import TABLES
from dpage.experiments.paper.tables.aims import aims, lowest_pairwise
from dpage.experiments.paper.tables.curves import curves

GOOD = {"agreement": 0.08, "cut_or_padded": 0.05, "pairwise_bleu": 0.2, "ibleu": 0.4}


@pytest.fixture
def study(fake):
    def build(rival=None, lead=0.03, items=2000, **last_seed):
        """`rival` gets a curve that is better than ours."""
        made = fake(synthetic=(), ks=(4,), seeds=(1, 2, 3))
        for one in made["systems"]:
            if one["name"] == "D-PAGE+4 contrast":
                one["metrics"] |= GOOD | (last_seed if one["seed"] == 3 else {})
        for one in made["curves"]:
            gain = {"D-PAGE+": 0, rival: lead}.get(one["identity"]["kind"], -0.03)
            for point in one["points"]:
                point |= {"ibleu": [point["pairwise_bleu"] / 2 + gain], "items": items}
        return Study.read(made)

    return build


def verdicts(study):
    return {row[2]: row[-1] for row in aims(study).rows}


@pytest.mark.parametrize(
    "bad", [{"agreement": 0.11}, {"cut_or_padded": 0.4}, {"pairwise_bleu": 0.38}, {"ibleu": 0.05}]
)
def test_one_seed_that_misses_an_aim_costs_that_aim_alone(study, bad):
    assert set(verdicts(study()).values()) == {"met"}
    assert [key for key, said in verdicts(study(**bad)).items() if said != "met"] == [*bad]


@pytest.mark.parametrize("rival", ["Sampling", "DiverseBeam", "RerankedBeam"])
def test_a_better_curve_costs_its_aim(study, rival):
    assert {k: v for k, v in verdicts(study(rival)).items() if v != "met"} == {rival: "not met"}


@pytest.mark.parametrize(
    ("ibleu", "lowest"), [(0.05, 0.1), (0.15, 0.2), (0.2, 0.3), (0.25, 0.4), (0.31, 0.5)]
)
def test_a_curve_is_read_between_its_points_and_never_beyond_them(ibleu, lowest):
    points = [(0.28, 0.9), (0.3, 0.5), (0.2, 0.3), (0.1, 0.1)]
    curve = Curve(None, 1, "", None, [{"ibleu": a, "pairwise_bleu": b} for a, b in points])
    assert lowest_pairwise(curve, ibleu) == pytest.approx(lowest)


@pytest.mark.parametrize(
    ("rival", "met", "end"),
    [
        (None, 6, "and beats"),
        ("Sampling", 5, "and beats"),
        ("RerankedBeam", 6, "but does not beat"),
    ],
)
def test_the_answer_tells_of_the_strongest_baseline(study, rival, met, end):
    tables = {name: TABLES["all"][name] for name in ("target", "evidence")} | {"aims": aims}
    exhibits = {name: of_table(name, build(study(rival))) for name, build in tables.items()}
    said = answer({"comparison": exhibits}, 4).sentence
    assert (
        f"meets {met} of our 6 aims for variety and fidelity against searches that may copy, "
        f"{end} a beam that has the same ban"
    ) in said


def test_a_tie_a_few_items_or_a_curve_that_stops_short_is_no_win(study):
    assert verdicts(study("Sampling", lead=-0.002))["Sampling"] == "not met"
    assert list(verdicts(study(items=5)).values())[-3:] == ["not tested"] * 3
    short = study("Sampling", lead=0.2)
    for curve in short.real[0].curves:
        if curve.identity.kind == "Sampling":
            del curve.points[1:]
    assert verdicts(short)["Sampling"] == "not tested"


@pytest.mark.parametrize(("high", "said"), [(-0.06, "met"), (-0.04, "met, within noise")])
def test_the_whole_interval_must_show_the_lead_that_is_asked_for(study, high, said):
    made = study()
    for run in made.real[0].runs:
        run.metrics["versus"] = {"pairwise_bleu": {"interval": [-0.1, high]}}
    assert verdicts(made)["pairwise_bleu"] == said


def test_the_table_of_curves_prints_means_and_keeps_every_seed(study):
    table = curves(study())
    assert len(table.rows) == 3 * len(table.panels[0].rows) == 3 * 5 * 3
