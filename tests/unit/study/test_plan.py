import json
import shutil
from pathlib import Path

import pytest
import yaml

from dpage import DpageError
from dpage.config.settings import FOR_USERS, PLUS, Training
from dpage.config.study import load_presets, merged
from dpage.study import fingerprint
from dpage.study.gpus import own_gpu
from dpage.study.graph import Graph, upstream
from dpage.study.run import run_job

PARAMS = Path(__file__).parents[3] / "params.yaml"


def folders(stage, target="paper", **overrides):
    jobs = upstream([Graph(PARAMS, overrides).reports[target]])
    return {job.folder for job in jobs if job.stage == stage}


@pytest.mark.parametrize(("preset", "models"), [("quick", 17), ("large", 17), ("paper", 28)])
def test_each_preset_plans_its_models(preset, models):
    assert len(folders("train", preset=preset)) == models


def test_one_more_k_adds_one_model_for_each_real_corpus():
    before = folders("train", preset="paper")
    after = folders("train", preset="paper", patterns=[2, 3, 4, 5, 8])
    assert before < after
    assert sorted(f[:-9] for f in after - before) == [
        "models/paralex/dpage-3",
        "models/ppdb/dpage-3",
    ]


def test_the_comparison_and_ablations_reuse_the_models_of_all():
    assert len(folders("train", "comparison") & folders("train")) == 3
    assert len(folders("train", "ablations") & folders("train")) == 1


def test_a_sweep_may_have_tasks_of_its_own():
    own = {"cases": {"mine": {"tasks": ["syn-sub"]}}}
    added = folders("train", "sweeps", sweeps=own) - folders("train", "sweeps")
    assert [Path(folder).parent.name for folder in added] == ["syn-sub"] * 10


def test_an_ablation_may_stand_before_its_parent():
    chain = {
        "c": {"parent": "b", "decoding": {"beam": 3}},
        "b": {"parent": "a", "training": {"clip": 2}},
        "a": {"parent": "D-PAGE-4", "training": {"clip": 1}},
    }
    added = folders("train", "ablations", ablations=chain) - folders("train", "ablations")
    assert sorted(Path(folder).name[:-9] for folder in added) == ["a", "b", "dpage-4"]


@pytest.mark.parametrize("change", [{"training": {"clip": 5}}, {"decoding": {"cut_penalty": 9}}])
def test_an_ablation_that_changes_nothing_is_refused(change):
    graph = Graph(PARAMS, {"ablations": {"idle": {"parent": "D-PAGE-4", **change}}})
    assert "ablations.idle: changes nothing" in graph.refusals["ablations"]


@pytest.mark.parametrize("preset", ["quick", "large", "paper"])
def test_the_comparison_has_both_splits(preset):
    params = load_presets(PARAMS)[preset]
    assert {params.data[name].split for name in params.comparison.seeds} == {"pairs", "sources"}


@pytest.mark.parametrize(("recipe", "at_scale"), [({}, True), ({"hidden": 16}, False)])
def test_only_the_published_settings_are_the_papers_scale(recipe, at_scale):
    graph = Graph(PARAMS, {"preset": "paper", "recipes": {"paper": recipe}})
    assert graph.reports["paper"].arguments["corpora"]["ppdb"]["paper_scale"] == at_scale


def test_the_page_takes_in_another_target_only_while_that_is_current(tmp_path, monkeypatch):
    def sweeps(**overrides):
        return Graph(PARAMS, overrides).reports["paper"].arguments["sections"]["sweeps"]

    monkeypatch.chdir(tmp_path)
    graph = Graph(PARAMS, {})
    for name in (graph.stamp("sweeps"), *graph.results("sweeps")):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text("swept")
    assert sweeps() == "swept"
    assert sweeps(sweeps={"seeds": [1]}) is None
    assert Graph(PARAMS, {}).stamp("paper") != graph.stamp("paper")


def test_the_study_measures_what_users_get_and_the_published_defaults():
    params = load_presets(PARAMS)["quick"]
    assert params.plus == PLUS
    assert params.decoding.model_dump().items() | {("distinct", True)} >= FOR_USERS.items()
    assert Training(**params.recipes.paper) == Training()


def test_a_users_file_counts_by_its_content(tmp_path):
    own = {"corpora": ["own"], "data": {"own": {"kind": "file", "path": str(tmp_path / "a.tsv")}}}
    seen = []
    for text in ("a\tb\n", "a\tc\n", "a\tb\n"):
        (tmp_path / "a.tsv").write_text(text)
        fingerprint.content.cache_clear()
        seen.append(folders("train", **own))
    assert seen[0] == seen[2] != seen[1]


@pytest.fixture
def edit_code(tmp_path, monkeypatch):
    package = shutil.copytree(fingerprint.PACKAGE, tmp_path / "dpage")
    monkeypatch.setattr(fingerprint, "PACKAGE", package)

    def edit(name, addition):
        (package / name).write_text((package / name).read_text() + addition)
        fingerprint.code.cache_clear()
        fingerprint._parse.cache_clear()

    yield edit
    edit("errors.py", "")


def test_an_edit_reaches_only_the_stages_that_run_that_code(edit_code):
    models, outputs, pin = folders("train"), folders("decode"), fingerprint.code("train")
    edit_code("model/network.py", "# a comment\n")
    assert (folders("train"), folders("decode")) == (models, outputs)
    edit_code("decoding/beam.py", "WIDER = 1\n")
    assert folders("train") == models and not folders("decode") & outputs
    edit_code("model/recurrence.py", "DEEPER = 1\n")
    assert not folders("train") & models
    assert folders("train", pin={"train": pin}) == models


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"patern": [2]}, "unknown key patern; did you mean patterns"),
        ({"patterns": [2, 2]}, "patterns: each value should be listed once"),
        ({"patterns": [100]}, r"patterns.0: .* 64, not 100"),
        ({"preset": "huge"}, "preset: should be one of .*quick"),
        ({"sweeps": {"cases": {"mine": {"tasks": ["toy"]}}}}, "cases.mine: toy is not one of"),
        ({"corpora": ["metor"]}, "corpora: metor is not one of .*meteor"),
        ({"training": {"epoch": 2}}, "training: unknown key epoch; did you mean epochs"),
        ({"training": {"dropout": 2}}, "training: dropout: .* less than 1"),
        ({"training": {"hidden": 10}}, "tied needs embedding and hidden to be equal"),
        ({"training": {"seed": 3}}, "seed is set for each model"),
        ({"data": {"bible": {"max_word": 9}}}, "data.bible.*did you mean max_words"),
        ({"presets": {"large": {"recipe": "slow"}}}, "presets.large: recipe"),
        ({"ablations": {"x": {"parent": "D-PAGE-4", "decoding": {"bem": 1}}}}, "unknown key bem"),
    ],
)
def test_a_wrong_key_or_value_is_refused_by_name(tmp_path, change, message):
    path = tmp_path / "params.yaml"
    path.write_text(yaml.safe_dump(merged(yaml.safe_load(PARAMS.read_text()), change)))
    with pytest.raises(DpageError, match=message):
        Graph(path, {})


@pytest.mark.parametrize(
    ("text", "message"),
    [("a: 1\nb: 2\na: 3", "line 3: a is set twice"), ("a: 1\n\tb: 2", "line 2")],
)
def test_broken_yaml_is_refused_with_its_line(tmp_path, text, message):
    (tmp_path / "params.yaml").write_text(text)
    with pytest.raises(DpageError, match=message):
        load_presets(tmp_path / "params.yaml")


def test_params_as_windows_saves_them_mean_the_same(tmp_path):
    (tmp_path / "p.yaml").write_text(PARAMS.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert load_presets(tmp_path / "p.yaml") == load_presets(PARAMS)


def test_jobs_claim_a_gpu_only_when_they_will_use_one_and_each_gets_its_own(tmp_path):
    assert [Graph(PARAMS, {"device": device}).gpus() for device in ("cpu", "cuda")] == [0, 1]
    with own_gpu(["0", "1"], tmp_path) as first:
        with own_gpu(["0", "1"], tmp_path) as second:
            assert (first, second) == ("0", "1")
        with own_gpu(["0", "1"], tmp_path) as third:
            assert third == "1"


def test_a_key_that_cannot_change_a_job_does_not_rename_it():
    assert folders("train", training={"checkpoint_seconds": 5}) == folders("train")
    assert len(folders("decode", decoding={"temperature": 0.5}) - folders("decode")) == 1


@pytest.mark.parametrize(
    ("change", "message"), [({"code": "0"}, "code has changed"), ({"device": "cuda"}, "no GPU")]
)
def test_a_job_refuses_to_run_other_than_as_planned(tmp_path, monkeypatch, change, message):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("dpage.study.run.visible_gpus", list)
    graph = Graph(PARAMS, {})
    spec = Path(graph.spec(graph.jobs[min(folders("train"))]))
    spec.write_text(json.dumps(json.loads(spec.read_text()) | change))
    with pytest.raises(DpageError, match=message):
        run_job(spec)
