"""The study of patterns that differ by themselves: what is asked alone, and against which rival."""

import pytest

from dpage.config.settings import Decoding
from dpage.experiments.paper.baselines.reranked_beam import reranked
from dpage.experiments.paper.steps import curve, decode
from dpage.metrics import agreement
from dpage.models.base import Candidate


def test_agreement_is_the_share_of_pairs_that_are_equal():
    assert agreement([list("aaab"), list("abcd"), list("aabb")]) == pytest.approx(5 / 18)
    assert agreement([["a"], ["a"]]) is None


def test_reranking_trades_likelihood_for_new_words():
    scores = {"S, t!": 0, "a b": -1, "A b.": -1.1, "a c": -1.2, "s": -1.3, "d e": -2}
    beam = [Candidate(*one) for one in scores.items()]
    assert reranked("s t", [], beam, 3, 0, Decoding()) == ["a b", "a c", "s"]
    assert reranked("s t", [], beam, 3, 3, Decoding(cut_penalty=2)) == ["a b", "d e", "a c"]
    assert reranked("s t", [], beam[1:3], 2, 1, Decoding()) == ["a b", "a b"]
    assert reranked("s t", ["c"], beam, 1, 0, Decoding()) == ["a c"]


@pytest.mark.parametrize("target", ["comparison", "ablations"])
def test_agreement_never_comes_from_a_search_that_forbids_it(planned, target):
    forced = {"forced": {"parent": "D-PAGE-4", "decoding": {"distinct": True}}}
    plan = planned(ablations=forced)
    searches = [job.arguments.get("alone") for job in plan.jobs_of(target)]
    searches = [job.arguments for job in searches if job]
    assert {one.get("separately", False) for one in searches} == {False, True}
    assert all(one.get("separately") or not one["distinct"] for one in searches)


def test_a_beam_has_one_best_and_samples_are_drawn_apart(planned):
    systems = planned().results["comparison"].last_jobs[0].inputs[0].arguments["systems"]
    picks = {one["name"]: one["folder"].arguments["alone_picks"] for one in systems}
    assert picks["Beam-4 distinct"] == picks["DiverseBeam-4"] == [(0, 0)] * 4
    assert picks["Sampling-4"] == [(0, rank) for rank in range(4)]


def test_an_ablation_that_samples_is_asked_alone_as_sampling_is(planned):
    plan = planned(ablations={"drawn": {"parent": "Beam-4", "decoding": {"search": "sample"}}})
    scores = next(job for job in plan.jobs_of("ablations") if job.label == "toy/drawn")
    assert scores.arguments["alone_picks"] == scores.arguments["picks"]


def test_contrast_on_a_model_without_patterns_is_no_ablation(planned):
    plan = planned(ablations={"idle": {"parent": "Beam-4", "decoding": {"contrast": 3}}})
    assert "changes nothing" in str(plan.results["ablations"].refusal)


def test_the_curves_are_of_unseen_sources(planned):
    curves = (
        planned(preset="paper").results["comparison"].last_jobs[0].inputs[0].arguments["curves"]
    )
    assert {curve["corpus"] for curve in curves} == {"meteor-sources"}


@pytest.mark.parametrize("knob", ["temperature", "diversity", "overlap", "contrast"])
def test_every_knob_changes_the_outputs(tiny, knob):
    model, settings = tiny(init=2).model, Decoding(distinct=True)
    low, high = curve._outputs(model, ["a b c", "e d", "b"], settings, 3, knob, [0.1, 30])
    assert low != high
    assert {len(row) for row in low + high} == {3}


def test_only_a_separate_decoding_lets_equal_patterns_agree(tiny):
    built, settings = tiny(), Decoding(distinct=True)
    built.network.pattern_codes().data[:] = 0
    found = [next(decode._records(built.model, ["a b"], settings, 3, 1, s)) for s in (False, True)]
    assert [len(set(record["paraphrases"])) for record in found] == [3, 1]


def test_the_chosen_contrast_is_on_its_curve_and_changes_no_other_search(planned, names):
    plan = planned(contrast=2.5)
    curves = [job.arguments for job in plan.jobs_of("comparison") if job.stage.name == "curve"]
    assert {2.5 in one["values"] for one in curves if one["knob"] == "contrast"} == {True}
    assert len(names(plan, "decode") - names(planned(), "decode")) == 1


def test_a_sweep_case_may_have_its_own_seeds_and_training(planned):
    case = {"tasks": ["small-sub"], "seed_offset": 76, "training": {"epochs": 13}}
    jobs = planned(sweeps={"cases": {"mine": case}}).jobs_of("sweeps")
    settings = [job.settings for job in jobs if job.stage.name == "train_model"]
    assert [one["epochs"] for one in settings if one["seed"] == 77] == [13]
    assert sum(one["epochs"] == 13 for one in settings) == 1
