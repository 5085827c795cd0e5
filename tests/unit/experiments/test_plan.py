"""Which jobs a params.yaml asks for, and what renames them."""

from dataclasses import replace
from pathlib import Path

import pytest

from dpage import DpageError
from dpage.config.settings import FOR_USERS, PLUS, Training
from dpage.experiments.explain import explain
from dpage.experiments.paper import planner as setup
from dpage.experiments.paper.targets import TARGETS
from dpage.experiments.stages import STAGES


def labels(names):
    return sorted(name.rpartition("-")[0] for name in names)


def as_released(plan):
    """Its jobs, less those of the sweep of reordering, which now has settings of its own."""
    return {key for key, job in plan.jobs.items() if not job.label.startswith("small-order/")}


@pytest.mark.parametrize(("preset", "models"), [("quick", 17), ("large", 17), ("paper", 28)])
def test_each_preset_plans_the_jobs_that_the_released_file_does(planned, names, preset, models):
    plan = planned(preset=preset)
    assert len(names(plan, "train")) == models
    released = planned("released", preset=preset)  # which has no section for a later target
    ours = {job.fingerprint for target in released.last_jobs for job in plan.jobs_of(target)}
    assert as_released(released) <= ours
    assert names(plan, "score") == names(released, "score")
    params = plan.params
    assert {params.data[name].split for name in params.comparison.seeds} == {"pairs", "sources"}


def test_smoke_plans_the_released_all_and_nothing_large_or_remote(planned, names):
    plan = planned()
    assert names(plan, "score") == names(planned("released"), "score")
    downloading = {"ready", "english", "pretrained", "augmentation"}
    assert plan.last_jobs.keys() == TARGETS.keys() - downloading
    for job in plan.jobs.values():
        values = job.chosen.values
        assert not job.arguments.get("source") and not values.get("meaning")
        assert job.stage != "data" or (values["train"] or values["sources"]) <= 300
        assert job.stage != "train" or values["hidden"] <= 64


def test_one_more_k_adds_one_model_for_each_real_corpus(planned, names):
    before = names(planned(preset="paper"), "train")
    after = names(planned(preset="paper", patterns=[2, 3, 4, 8]), "train")
    assert before < after
    assert labels(after - before) == ["models/paralex/dpage-3", "models/ppdb/dpage-3"]
    assert planned(preset="paper", config={"patterns": [2]}).params.patterns == [2]


def test_the_comparison_and_ablations_reuse_the_models_of_all(planned, names):
    plan = planned()
    assert len(names(plan, "train", "comparison") & names(plan, "train")) == 3
    assert len(names(plan, "train", "ablations") & names(plan, "train")) == 1


def test_a_sweep_may_have_tasks_of_its_own(planned, names):
    own = planned(sweeps={"cases": {"mine": {"tasks": ["syn-sub"]}}})
    added = names(own, "train", "sweeps") - names(planned(), "train", "sweeps")
    assert labels(added) == ["models/syn-sub/dpage-plus-5"]


def test_an_ablation_may_stand_before_its_parent(planned):
    chain = {
        "c": {"parent": "b", "decoding": {"beam": 3}},
        "b": {"parent": "a", "training": {"epochs": 7}},
        "a": {"parent": "D-PAGE-4", "training": {"clip": 1}},
    }
    jobs = planned(ablations=chain).jobs_of("ablations")
    search = next(job for job in jobs if job.label == "toy/c").arguments["outputs"]
    model = search.arguments["model"].chosen.values
    assert (search.chosen.values["beam"], model["epochs"], model["clip"]) == (3, 7, 1)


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
        report = planned(preset="quick", **changes).last_jobs["english"]
        return report.arguments["outputs"].arguments["model"]

    second, first = scored(), scored(english={"corrections": None})
    assert (second.stage, first.stage) == ("english_corrections", "english_model")
    assert second.arguments["model"].fingerprint == first.fingerprint
    stages = {job.stage for job in planned(preset="quick").jobs_of("ready")}
    assert stages == {"english_outputs"}


@pytest.mark.parametrize(("key", "value"), [("rank", 8), ("adapts", "other")])
def test_the_second_round_of_english_keeps_its_shape(planned, key, value):
    with pytest.raises(DpageError, match=f"second round cannot change the model's {key}"):
        planned(preset="quick", english={"corrections": {key: value}})


@pytest.mark.parametrize(("recipe", "at_scale"), [({}, True), ({"hidden": 16}, False)])
def test_only_the_published_settings_are_the_papers_scale(planned, recipe, at_scale):
    plan = planned(preset="paper", recipes={"paper": recipe})
    assert plan.last_jobs["all"].arguments["corpora"]["ppdb"]["paper_scale"] == at_scale


def test_the_study_measures_what_users_get_and_the_published_defaults(planned):
    params = planned().params
    assert params.plus == PLUS
    assert params.decoding.model_dump().items() | {("distinct", True)} >= FOR_USERS.items()
    assert Training(**params.recipes.paper) == Training()


def test_the_fast_recipe_is_at_full_size_where_a_preset_gives_no_sizes(planned):
    ours, released = (
        planned(file, config={"preset": "paper", "recipe": "fast"})
        for file in ("shipped", "released")
    )
    assert as_released(released) <= ours.jobs.keys()


def test_a_users_file_counts_by_its_content_and_format_but_not_its_name(planned, names):
    def models(name, text):
        Path(name).write_text(text)
        return names(
            planned(corpora=["own"], data={"own": {"kind": "file", "path": name}}), "train"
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
    monkeypatch.setattr(setup, "Training", Later)
    assert planned().jobs.keys() == before


def test_a_revision_renames_its_stages_jobs_and_those_after_them(planned, names, monkeypatch):
    before = planned()
    stages = ("data", "train", "decode", "score")
    old = [names(before, stage) for stage in stages]
    monkeypatch.setitem(STAGES, "decode", replace(STAGES["decode"], revision=999))
    kept = [names(planned(), stage) & jobs for stage, jobs in zip(stages, old, strict=True)]
    assert kept[:2] == old[:2]
    assert not kept[2] and labels(kept[3]) == ["scores/toy/copy"]


def test_the_plan_says_where_each_setting_comes_from(planned):
    plan = planned(training={"clip": 2}, config={"training": {"patience": 3}})
    text = "\n".join(explain(plan, ["all"]))
    job = text.partition("jobs/models/toy/dpage-plus-4-")[2].partition("\njobs/")[0]
    sources = dict(line.split(": ") for line in job.splitlines()[1:])
    assert "will run: not made yet" in job
    assert "epochs=2" in sources["  from presets.smoke.sizes.real"]
    assert "optimiser=adam" in sources["  from recipes.fast"]
    assert "lexicon=2.0" in sources["  from plus"]
    assert sources["  from training"] == "clip=2.0"
    assert sources["  from --config training"] == "patience=3"
    assert "not used by this preset: recipes.paper, data.meteor," in text
    with pytest.raises(DpageError, match="sweep is not a target; try all, "):
        list(explain(plan, ["sweep"]))
