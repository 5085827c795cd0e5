from dataclasses import replace
from pathlib import Path

import pytest

from dpage.errors import DpageError
from dpage.experiments.pretrained.choice import filled
from dpage.experiments.pretrained.tables import NAMES, System, compared
from dpage.files import write_bytes
from dpage.models.base import Candidate
from dpage.rewriting.meaning import check


def test_a_new_judge_runs_only_the_choice_again(planned, monkeypatch):
    monkeypatch.setattr(check, "SHIPPED", Path("judge"))
    for name in ("train", "test"):
        write_bytes(Path(f"data/quora/{name}.tsv.gz"), name.encode())
    write_bytes(Path("judge/config.json"), b"{}")
    jobs = []
    for weights in (b"old", b"new"):
        write_bytes(Path("judge/weights.safetensors"), weights)
        jobs.append({(j.stage.name, j.name) for j in planned(preset="quick").jobs_of("pretrained")})
    assert {stage for stage, _ in jobs[1] - jobs[0]} == {"pretrained_outputs", "pretrained_report"}


def test_a_longer_training_serves_the_whole_test_alone(planned):
    for name in ("train", "test"):
        write_bytes(Path(f"data/quora/{name}.tsv.gz"), name.encode())
    short, long = (
        {job.name: job for job in planned(preset="quick", pretrained=own).jobs_of("pretrained")}
        for own in ({}, {"whole_test_pairs": 9000})
    )
    model, search, *_ = (job for name, job in long.items() if name not in short)
    assert (model.arguments["pairs"], search.inputs) == (9000, [model])
    assert "whole" in search.label


@pytest.mark.parametrize("setting", [{"minutes": 5}, {"assignment": "min"}])
def test_no_setting_may_make_the_systems_unequal(planned, setting):
    with pytest.raises(DpageError, match=f"pretrained.model: {next(iter(setting))}"):
        planned(preset="quick", pretrained={"model": setting})


def test_a_gap_gets_the_likeliest_new_wording_and_else_the_source():
    offers = [
        {"We ran.": -1, "we hurried": -2, "we fled": -6},
        {"we just hurried": -3, "we sped": -4, "we sped!": -5, "": -5.5},
    ]
    lists = [[Candidate(*one) for one in own.items()] for own in offers]
    outputs = filled("we ran", [None, "we hurried", None, None], lists)
    assert outputs == ["we sped", "we hurried", "we fled", "we ran"]


def test_gains_are_over_the_best_baseline_and_every_source_counts(monkeypatch):
    monkeypatch.setattr("dpage.experiments.pretrained.tables.RESAMPLES", 30)
    sources, right = ["a b c d e", "f g h i j"], [["v w x y z"] * 4, ["p q r s t"] * 4]
    gaps, wrong = [[None] * 4] * 2, [["k l m n o"] * 4] * 2
    poor = System(sources, [row[:1] for row in right], 10, 5, 3, None, gaps, wrong)
    systems = dict.fromkeys(NAMES, poor)
    systems["diverse"] = replace(poor, filled=[right[0], wrong[1]])
    systems["measured"] = replace(
        poor, given=[right[0], gaps[1]], filled=right, alone=[list("aabc"), list("aaaa")]
    )
    table = compared(systems)
    rows = {row[0]: dict(zip(table.keys, row, strict=True)) for row in table.rows}
    ours, best = rows[NAMES["measured"]], rows[NAMES["diverse"]]
    assert best["gain"] is None
    assert ours["gain"] == pytest.approx(ours["ibleu"] - best["ibleu"])
    assert (ours["gain_low"], ours["gain_high"]) == pytest.approx((0, 0.8))
    assert (ours["ibleu"], ours["rewrites"], ours["agreement"]) == pytest.approx((0.8, 2, 7 / 12))
    assert ours["ibleu_with_sources"] < best["ibleu"]
