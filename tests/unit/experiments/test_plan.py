"""Which jobs a params.yaml asks for, and what renames them."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

from dpage import DpageError
from dpage.config.settings import FOR_USERS, PLUS, Training
from dpage.experiments.explain import explain
from dpage.experiments.jobs import jobs_in
from dpage.experiments.paper import planner, stages
from dpage.experiments.paper.estimate import estimate
from dpage.experiments.paper.identity import Identity
from dpage.experiments.paper.systems import System, seq2seq
from dpage.experiments.plan import load_plan
from dpage.rewriting import checked

RELEASED = Path(__file__).parents[2] / "stored/params-0.3.yaml"
RULES = Path(__file__).parents[3] / "workflow/rules"


def labels(names):
    return sorted(name.rpartition("-")[0] for name in names)


@pytest.mark.parametrize(("preset", "models"), [("quick", 17), ("large", 17), ("paper", 28)])
def test_each_preset_plans_the_papers_models(planned, names, preset, models):
    plan = planned(preset=preset)
    assert len(names(plan, "train_model")) == models
    params = plan.params
    assert {params.data[name].split for name in params.comparison.seeds} == {"pairs", "sources"}


def test_the_released_params_load_and_find_the_models_that_they_trained(names):
    models = names(load_plan({"preset": "smoke"}, RELEASED), "train_model")
    assert {"models/syn-sub/dpage-5-2ee734db3984", "models/toy/dpage-plus-4-e8a9f713240d"} < models


def test_smoke_plans_nothing_large_or_remote(planned):
    plan = planned()
    refused = {name for name, results in plan.results.items() if results.refusal}
    assert refused == {"ready", "english", "pretrained", "augmentation"}
    for job in plan.jobs.values():
        values = job.settings
        assert not values.get("source") and not values.get("meaning")
        assert job.stage.folder != "data" or (values["train"] or values["sources"]) <= 300
        assert not job.stage.trains or values["hidden"] <= 64


@pytest.mark.parametrize("preset", ["quick", "paper"])
def test_each_rule_passes_on_all_that_its_jobs_are_given(planned, english_texts, preset):
    """No test can afford to run the long targets' rules."""
    text = "".join(path.read_text() for path in RULES.glob("*.smk"))
    rules = dict(re.findall(r"^rule (\w+):(.*?)(?=^rule |\Z)", text, re.M | re.S))
    for job in planned(preset=preset).jobs.values():
        if job.stage is stages.GATHER:  # its command reads params.yaml itself
            continue
        rule = rules[job.stage.name]
        assert not job.settings or "--settings {params.settings:q}" in rule, job.stage.name
        for name, value in job.arguments.items():
            assert not jobs_in(value) or f"{{input.{name}:q}}" in rule, (job.stage.name, name)


def test_one_more_k_adds_one_model_for_each_real_corpus(planned, names):
    before = names(planned(preset="paper"), "train_model")
    after = names(planned(preset="paper", patterns=[2, 3, 4, 8]), "train_model")
    assert before < after
    assert labels(after - before) == ["models/paralex/dpage-3", "models/ppdb/dpage-3"]
    assert planned(preset="paper", config={"patterns": [2]}).params.ks == [2]


def test_the_comparison_and_ablations_reuse_the_models_of_all(planned, names):
    plan = planned()
    assert len(names(plan, "train_model", "comparison") & names(plan, "train_model")) == 3
    assert len(names(plan, "train_model", "ablations") & names(plan, "train_model")) == 1


def test_a_sweep_may_have_tasks_of_its_own(planned, names):
    own = planned(sweeps={"cases": {"mine": {"tasks": ["syn-sub"]}}})
    added = names(own, "train_model", "sweeps") - names(planned(), "train_model", "sweeps")
    assert labels(added) == ["models/syn-sub/dpage-plus-5"]


def test_an_ablation_may_stand_before_its_parent(planned):
    chain = {
        "c": {"parent": "b", "decoding": {"beam": 3}},
        "b": {"parent": "a", "training": {"epochs": 7}},
        "a": {"parent": "D-PAGE-4", "training": {"clip": 1}},
    }
    jobs = planned(ablations=chain).jobs_of("ablations")
    search = next(job for job in jobs if job.label == "toy/c").arguments["outputs"]
    model = search.arguments["model"].settings
    assert (search.settings["beam"], model["epochs"], model["clip"]) == (3, 7, 1)


@pytest.mark.parametrize(
    ("title", "entry", "message"),
    [
        ("idle", {"training": {"clip": 5}}, "ablations.idle: changes nothing"),
        ("idle", {"decoding": {"cut_penalty": 9}}, "ablations.idle: changes nothing"),
        ("loop", {"parent": "loop"}, "needs a parent among"),
        ("D-PAGE-4", {"training": {"clip": 1}}, "needs a name of its own"),
    ],
)
def test_a_senseless_ablation_stops_only_its_own_target(planned, title, entry, message):
    plan = planned(ablations={title: {"parent": "D-PAGE-4"} | entry})
    assert plan.jobs_of("all")
    with pytest.raises(DpageError, match=message):
        plan.jobs_of("ablations")


@pytest.mark.parametrize("name", ["guessed.tsv", "labelled.tsv", "corrections.tsv", "test.tsv"])
def test_a_missing_text_of_english_stops_only_that_target(planned, english_texts, name):
    (english_texts / name).unlink()
    plan = planned(preset="quick")
    assert plan.jobs_of("all")
    with pytest.raises(DpageError, match=f"workflow/english/{name}: no such file"):
        plan.jobs_of("english")


def test_english_scores_its_last_round_and_ready_trains_nothing(planned, english_texts):
    def scored(**changes):
        report = planned(preset="quick", **changes).results["english"].last_jobs[0]
        return report.arguments["outputs"].arguments["model"]

    second, first = scored(), scored(english={"corrections": None})
    assert (second.stage.name, first.stage.name) == ("english_corrections", "english_model")
    assert second.arguments["model"].fingerprint == first.fingerprint
    used = {job.stage.name for job in planned(preset="quick").jobs_of("ready")}
    assert used == {"english_outputs", "english_report"}


def test_a_weight_of_the_choice_among_rewrites_renames_their_jobs(
    planned, english_texts, monkeypatch
):
    before = planned(preset="quick")
    weight = next(name for name, value in vars(checked).items() if isinstance(value, float))
    monkeypatch.setattr(checked, weight, 0.123)
    new = [job for key, job in planned(preset="quick").jobs.items() if key not in before.jobs]
    assert {"english_outputs", "augmentation_rewrites"} < {job.stage.name for job in new}
    assert not any(job.stage.trains for job in new)


@pytest.mark.parametrize(("key", "value"), [("rank", 8), ("adapts", "other")])
def test_the_second_round_of_english_keeps_its_shape(planned, key, value):
    with pytest.raises(DpageError, match=f"second round cannot change the model's {key}"):
        planned(preset="quick", english={"corrections": {key: value}})


@pytest.mark.parametrize(("recipe", "at_scale"), [({}, True), ({"hidden": 16}, False)])
def test_only_the_published_settings_are_the_papers_scale(planned, recipe, at_scale):
    plan = planned(preset="paper", recipes={"paper": recipe})
    (gather,) = (job for job in plan.jobs_of("all") if job.stage is stages.GATHER)
    assert gather.arguments["corpora"]["ppdb"]["paper_scale"] == at_scale


def test_the_study_measures_what_users_get_and_the_published_defaults(planned):
    params = planned().params
    assert params.plus == PLUS
    assert params.decoding.model_dump().items() | {("distinct", True)} >= FOR_USERS.items()
    assert Training(**params.recipes.paper) == Training()


def test_the_fast_recipe_is_at_full_size_where_a_preset_gives_no_sizes(planned):
    jobs = planned(config={"preset": "paper", "recipe": "fast"}).jobs_of("all")
    assert {job.settings["hidden"] for job in jobs if job.stage.trains} == {512}


def test_a_users_file_counts_by_its_content_and_format_but_not_its_name(planned, names):
    def models(name, text):
        Path(name).write_text(text)
        return names(
            planned(corpora=["own"], data={"own": {"kind": "file", "path": name}}), "train_model"
        )

    first = models("a.tsv", "a\tb\n")
    assert models("b.txt", "a\tb\n") == first
    assert models("a.csv", "a\tb\n") != first
    assert models("a.tsv", "a\tbb\n") != first


def test_a_key_that_cannot_change_a_job_does_not_rename_it(planned, names):
    plan = planned()
    assert planned(training={"checkpoint_seconds": 5}, threads=2).jobs.keys() == plan.jobs.keys()
    warmer = planned(decoding={"temperature": 0.5})
    assert len(names(warmer, "decode") - names(plan, "decode")) == 1


def test_a_new_setting_at_its_default_renames_no_job(planned, monkeypatch):
    class Later(Training):
        novelty: int = 0

    before = planned().jobs.keys()
    monkeypatch.setattr(planner, "Training", Later)
    assert planned().jobs.keys() == before


def test_a_revision_renames_its_stages_jobs_and_those_after_them(planned, names, monkeypatch):
    before = planned()
    chain = ("split_corpus", "train_model", "decode", "score")
    old = [names(before, stage) for stage in chain]
    monkeypatch.setattr(stages, "DECODE", replace(stages.DECODE, revision=999))
    kept = [names(planned(), stage) & jobs for stage, jobs in zip(chain, old, strict=True)]
    assert kept[:2] == old[:2]
    assert not kept[2] and labels(kept[3]) == ["scores/toy/copy"]


def test_a_new_way_of_encoding_renames_the_models(planned, names, monkeypatch):
    before = names(planned(), "train_model")
    monkeypatch.setattr(stages, "ENCODE", replace(stages.ENCODE, revision=2))
    assert not before & names(planned(), "train_model")


def test_the_plan_shows_each_jobs_settings(planned):
    plan = planned(training={"clip": 2}, config={"training": {"patience": 3}})
    text = "\n".join(explain(plan, ["all"]))
    job = text.partition("jobs/models/toy/dpage-plus-4-")[2].partition("\njobs/")[0]
    assert "will run: not made yet" in job
    assert {"epochs=2", "optimiser=adam", "lexicon=2.0", "clip=2.0", "patience=3"} < {*job.split()}
    with pytest.raises(DpageError, match="sweep is not a target; try all, "):
        list(explain(plan, ["sweep"]))


def test_the_estimate_of_time_follows_the_arithmetic(planned, monkeypatch):
    monkeypatch.setattr("dpage.experiments.paper.estimate._products_a_second", lambda *_: 1e10)

    def hours(**training):
        plan = planned(preset="large", device="cpu", training=training)
        models = [job for job in plan.jobs_of("all") if job.stage.trains]
        return float(re.match(r"about (\S+) hours on ", estimate(plan, models))[1].replace(",", ""))

    assert hours(epochs=10) == pytest.approx(5 * hours(epochs=2), rel=0.1)
    assert hours(vocabulary=1000) < hours() / 2


def test_a_baselines_search_holds_all_that_it_picks(planned):
    system = System(
        Identity("Mine", 3), seq2seq(2), [(0, 0), (0, 2)], decoding={"search": "sample"}
    )
    assert planner.Planner.of(planned().params, "toy").decode(system, 1).settings["best"] == 3
