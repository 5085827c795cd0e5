"""An edit of params.yaml takes effect, or a warning names the value that overrides it."""

from pathlib import Path

import pytest

from dpage import DpageError
from dpage.experiments.catalogue import TARGETS
from dpage.experiments.experiment import Unavailable
from dpage.experiments.params import apply_preset, overridden_values, parse_overrides


def warnings(plan):
    return list(overridden_values(plan.file, plan.preset))


def edit(entry):
    return parse_overrides([entry])


def models(plan, target="all"):
    return {job.label: job.settings for job in plan.jobs_of(target) if job.stage.trains}


@pytest.mark.parametrize("preset", ["smoke", "quick", "large", "paper"])
def test_the_shipped_file_gets_no_warning(planned, preset):
    assert warnings(planned(preset=preset)) == []


@pytest.mark.parametrize(
    ("entry", "warning"),
    [
        ("data.meteor.test=500", "data.meteor.test has no effect: presets.quick.data.meteor.test"),
        ("sizes.real.epochs=3", "sizes.real.epochs has no effect: presets.quick.sizes.real.epochs"),
        ("presets.quick.seeds=[2]", "seeds has no effect: presets.quick.seeds"),
        ("training.epochs=2", "presets.quick.sizes.real.epochs has no effect: training.epochs"),
        ("training.layers=2", "training.layers has no effect on Seq2Seq of other depths: depths"),
        (
            "recipes.fast.hidden=32",
            "recipes.fast.hidden has no effect on real and synthetic corpora: "
            "presets.quick.sizes.real.hidden",
        ),
        (
            "presets.quick.data.toy={kind: toy}",
            "data.toy.kind, data.toy.sources, data.toy.test have no effect: "
            "presets.quick.data.toy.kind",
        ),
    ],
)
def test_a_value_that_is_overridden_gets_a_warning(planned, entry, warning):
    found = warnings(planned(preset="quick", **edit(entry)))
    assert any(one.startswith("params.yaml") and f": {warning} wins" in one for one in found), found


def test_a_value_of_the_command_line_may_lose_too_but_wins_in_silence(planned):
    (warning,) = warnings(planned(config=edit("recipes.fast.epochs=3")))
    assert warning.startswith("the command line: --config recipes.fast.epochs has no effect on ")
    assert warnings(planned(config=edit("sizes.real.epochs=3"))) == []


def test_training_overrides_every_other_section(planned):
    plan = planned(training={"lexicon": 0, "dropout": 0.4})
    every = [job.settings for job in plan.jobs.values() if job.stage.trains]
    assert {(model["lexicon"], model["dropout"]) for model in every} == {(0, 0.4)}
    found = "\n".join(warnings(plan))
    for loser in ("plus.lexicon", "ablations.no-lexicon.training.lexicon"):
        assert f"{loser} has no effect: training.lexicon wins" in found
    # An ablation that is left with nothing to change goes, and its child varies its parent.
    gather = plan.jobs_of("ablations")[-2]
    entries = {one["name"]: one for one in gather.arguments["ablations"]}
    assert not entries.keys() & {"no-lexicon", "dropout"}
    assert entries["assignment-dropout"]["parent"] == "D-PAGE+4 distinct"


def test_corpora_at_the_top_are_studied_under_smoke(planned):
    Path("pairs.tsv").write_text("a\tb\n")
    plan = planned(corpora=["mine"], data={"mine": {"kind": "file", "path": "pairs.tsv"}})
    assert {label.split("/")[0] for label in models(plan)} == {"mine", "syn-sub", "syn-scale"}
    assert warnings(plan) == []


@pytest.mark.parametrize(("kind", "epochs"), [("real", (3, 2)), ("synthetic", (2, 3))])
def test_smokes_two_sizes_change_apart(planned, kind, epochs):
    found = models(planned(**edit(f"presets.smoke.sizes.{kind}.epochs=3")))
    assert (found["toy/vae"]["epochs"], found["syn-sub/vae"]["epochs"]) == epochs


OTHERS = {
    "corpora": [["toy", "bible"]],
    "synthetic": [["syn-sub"]],
    "recipe": ["paper"],
    "assignment": ["min", "matched", "balanced"],
    "optimiser": ["sgd"],
    "schedule": ["halve"],
    "batch_by": ["pairs"],
    "tokens": ["words"],
    "tokenize": ["13a"],
    "meaning": ["a model"],
    "bertscore": ["a model"],
    "paired": [[["Beam-4", "Copy"]]],
    "parent": ["D-PAGE+4", "D-PAGE-4 distinct", "Beam-4 distinct"],
    "corpus": ["syn-scale"],
    "tasks": [["syn-sub"]],
    "init": [0.1],
}


def other_values(key, value):
    if (name := key.rpartition(".")[2]) in OTHERS:
        return OTHERS[name]
    if isinstance(value, list):
        return [[value[0] + 4, *value[1:]]]
    return [not value] if isinstance(value, bool) else [value + 2, value + 0.1, value + 4]


@pytest.mark.slow
def test_changing_any_leaf_that_smoke_uses_changes_the_plan(planned):
    plan = planned(recipes={"fast": {"tied": False}})  # so that each width may change alone

    def fingerprint(target, params):
        return TARGETS[target].plan(params, plan)[0].fingerprint

    def changes(key, value):
        nested = value
        for part in reversed(key.split(".")):
            nested = {part: nested}
        first = "sweeps" if "small-" in key and "data" in key else key.partition(".")[0]
        first = "comparison" if first == "curves" else first
        try:
            params = apply_preset(plan.file, "smoke", nested).params
            target = first if first in TARGETS else "all"
            return fingerprint(target, params) != plan.results[target].last_jobs[0].fingerprint
        except Unavailable:  # flipping an ablation's switch makes it its parent, which is refused
            return isinstance(value, bool)
        except DpageError:
            return False

    # The first four decide how jobs run, and a corpus's kind decides which keys it has.
    untried = ("preset", "device", "threads", "jobs_per_gpu", ".kind")
    used = ("data.toy", "data.syn-", "data.small-")
    tried = {
        key: value
        for key, value in plan.preset.values.items()
        if not key.endswith(untried)
        and not key.startswith("recipes.paper")
        and (key.startswith(used) or not key.startswith("data."))
    }
    assert len(tried) > 140
    idle = [k for k, v in tried.items() if not any(changes(k, new) for new in other_values(k, v))]
    assert not idle, idle
