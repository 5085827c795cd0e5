"""An edit of params.yaml takes effect, or a warning says why not."""

import re
import subprocess
from pathlib import Path

import pytest

from dpage import DpageError
from dpage.experiments.no_effect import no_effect, unused_places
from dpage.experiments.paper.targets import TARGETS
from dpage.experiments.params import apply_preset, parse_overrides
from dpage.experiments.plan import load_plan
from dpage.experiments.target import Unavailable


def edit(entry):
    return parse_overrides([entry])


def models(plan, target="all"):
    return {job.label: job.chosen.values for job in plan.jobs_of(target) if job.stage == "train"}


@pytest.mark.parametrize("preset", ["smoke", "quick", "large", "paper"])
def test_the_shipped_file_gets_no_warning(planned, preset):
    assert no_effect(planned(preset=preset)) == []


@pytest.mark.parametrize(
    ("entry", "winner"),
    [
        ("recipes.fast.epochs=3", "presets.quick.sizes.real.epochs"),
        ("recipes.fast.hidden=32", "presets.quick.sizes.real.hidden"),
        ("recipes.fast.learning_rate=0.1", "presets.quick.sizes.real.learning_rate"),
        ("data.meteor.test=500", "presets.quick.data.meteor.test"),
        ("sizes.real.epochs=3", "presets.quick.sizes.real.epochs"),
    ],
)
def test_a_value_that_the_preset_beats_gets_a_warning(planned, entry, winner):
    (warning,) = no_effect(planned(preset="quick", **edit(entry)))
    assert warning.endswith(f": {entry.partition('=')[0]} has no effect: {winner} wins")


@pytest.mark.parametrize(
    ("entry", "ending"),
    [
        (
            "recipes.fast.dropout=0.3",
            "dropout has no effect on toy: presets.smoke.sizes.real.dropout wins",
        ),
        ("recipes.paper.epochs=3", "epochs has no effect: not used by the preset smoke"),
        ("presets.quick.sizes.real.epochs=3", "has no effect: not used by the preset smoke"),
        ("data.mine={kind: toy}", "data.mine.kind has no effect: not used by the preset smoke"),
        ("training.halve_from=2", "halve_from has no effect: recipes.fast.schedule is linear"),
        ("training.layers=2", "layers has no effect on Seq2Seq of other depths: depths wins"),
        (
            "training.epochs=2",
            "presets.smoke.sizes.real.epochs has no effect: training.epochs wins",
        ),
        ("presets.smoke.seeds=[2]", ": seeds has no effect: presets.smoke.seeds wins"),
        ("presets.smoke.data.toy={kind: toy}", "have no effect: presets.smoke.data.toy.kind wins"),
        ("pin.train=5d1a4a3c", "an edit of the code no longer renames a job"),
    ],
)
def test_so_does_any_other_value_that_is_not_heeded(planned, entry, ending):
    assert any(warning.endswith(ending) for warning in no_effect(planned(**edit(entry))))


@pytest.mark.parametrize(
    ("entry", "loser", "winner"),
    [
        ("recipes.fast.layers=1", "recipes.fast.layers", "presets.quick.sizes.real.layers"),
        ("recipe=paper", "recipes.paper.layers", "presets.quick.sizes.real.layers"),
        ("training.layers=3", "presets.quick.sizes.real.layers", "training.layers"),
    ],
)
def test_the_winner_named_for_a_depth_is_a_key_to_edit(planned, entry, loser, winner):
    warnings = no_effect(planned(preset="quick", **edit(entry)))
    assert any(re.search(f"{loser}.* no effect: .*{winner}", one) for one in warnings), warnings
    assert "the system" not in str(warnings)


def test_a_value_that_one_model_reads_is_not_idle(planned):
    def idle(**training):
        warnings = no_effect(planned(training={"shortlist": 99} | training))
        return [warning for warning in warnings if ": training.shortlist has no effect" in warning]

    assert not idle()  # though the baselines take it too, and do not read it
    (warning,) = idle(assignment="measured")
    assert warning.endswith(": training.assignment is measured")


def test_a_slip_that_stops_a_target_gets_the_reason_as_its_warning(planned):
    (warning,) = no_effect(planned(**edit("ablations.no-noise.parent=D-PAGE+4 distnct")))
    assert warning.startswith("the target ablations cannot run: params.yaml: ablations.no-noise: ")


def test_a_value_of_the_command_line_may_lose_too_but_wins_in_silence(planned):
    (warning,) = no_effect(planned(config=edit("recipes.fast.epochs=3")))
    assert warning.startswith("the command line: --config recipes.fast.epochs has no effect: ")
    assert no_effect(planned(config=edit("sizes.real.epochs=3"))) == []


def test_the_released_file_gets_warnings_that_name_line_and_winner(planned):
    quick = "\n".join(no_effect(planned("released", preset="quick")))
    assert "line 86: data.meteor.split, data.meteor.train, data.meteor.test have no effect" in quick
    assert "recipes.fast.epochs" in quick and "presets.quick.sizes.real.epochs" in quick
    smoke = no_effect(planned("released", corpora=["bible"]))
    assert "params.yaml, line 4: corpora has no effect: presets.smoke.corpora wins" in smoke


def test_training_is_the_last_word(planned):
    plan = planned(training={"lexicon": 0, "dropout": 0.4})
    every = [job.chosen.values for job in plan.jobs.values() if job.stage == "train"]
    assert {(model["lexicon"], model["dropout"]) for model in every} == {(0, 0.4)}
    warnings = "\n".join(no_effect(plan))
    for loser in ("plus.lexicon", "ablations.no-lexicon.training.lexicon"):
        assert f"{loser} has no effect: training.lexicon wins" in warnings
    # An ablation that is left with nothing to change goes, and its child varies its parent.
    entries = {one["name"]: one for one in plan.last_jobs["ablations"].arguments["ablations"]}
    assert not entries.keys() & {"no-lexicon", "dropout"}
    assert entries["assignment-dropout"]["parent"] == "D-PAGE+4 distinct"


def test_corpora_at_the_top_are_studied_under_smoke(planned):
    Path("pairs.tsv").write_text("a\tb\n")
    plan = planned(corpora=["mine"], data={"mine": {"kind": "file", "path": "pairs.tsv"}})
    assert {label.split("/")[0] for label in models(plan)} == {"mine", "syn-sub", "syn-scale"}
    assert no_effect(plan) == []


@pytest.mark.parametrize(("kind", "epochs"), [("real", (3, 2)), ("synthetic", (2, 3))])
def test_smokes_two_sizes_change_apart(planned, kind, epochs):
    found = models(planned(**edit(f"presets.smoke.sizes.{kind}.epochs=3")))
    assert (found["toy/vae"]["epochs"], found["syn-sub/vae"]["epochs"]) == epochs


def test_an_edit_for_another_preset_gets_its_warning_until_it_is_committed(shipped):
    def commit():
        git = "git -c user.name=t -c user.email=t@t"
        subprocess.run(f"git init -q; git add .; {git} commit -qm a", shell=True, check=True)

    path, smoke = Path("params.yaml"), {"preset": "smoke"}
    path.write_text(shipped.path.read_text())
    commit()
    path.write_text(path.read_text().replace("batch: 1024", "batch: 512"))
    assert "presets.large.sizes.synthetic.batch" in no_effect(load_plan(smoke))[0]
    commit()
    assert no_effect(load_plan(smoke)) == []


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


def test_changing_any_leaf_that_smoke_uses_changes_the_plan(planned):
    plan = planned(recipes={"fast": {"tied": False}})  # so that each width may change alone
    before = {name: TARGETS[name].plan(plan.params).fingerprint for name in plan.last_jobs}

    def changes(key, value):
        nested = value
        for part in reversed(key.split(".")):
            nested = {part: nested}
        first = "sweeps" if "small-" in key and "data" in key else key.partition(".")[0]
        first = "comparison" if first == "curves" else first
        try:
            params = apply_preset(plan.file, "smoke", nested).params
            targets = [first] if first in TARGETS else ["all"]
            return any(TARGETS[name].plan(params).fingerprint != before[name] for name in targets)
        except Unavailable:  # flipping an ablation's switch makes it its parent, which is refused
            return isinstance(value, bool)
        except DpageError:
            return False

    unused = set(unused_places(plan))
    # The first three decide how jobs run, and a corpus's kind decides which keys it has.
    untried = ("preset", "device", "threads", ".kind")
    tried = {
        key: value
        for key, value in plan.preset.values.items()
        if plan.preset.place(key) not in unused and not key.endswith(untried)
    }
    assert len(tried) > 140
    idle = [k for k, v in tried.items() if not any(changes(k, new) for new in other_values(k, v))]
    assert not idle, idle
