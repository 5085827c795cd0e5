"""Reading params.yaml, and refusing a wrong one."""

from pathlib import Path

import pytest
import yaml

from dpage import DpageError
from dpage.experiments.params import apply_preset, parse_overrides, read_params
from dpage.experiments.plan import load_plan


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\npatterns:", "\npatern:", "unknown key patern; did you mean patterns"),
        ("[2, 4, 8]", "[2, 2]", "patterns: each value should be listed once"),
        ("[2, 4, 8]", "[100]", r"patterns.0: .* 64, not 100"),
        ("preset: smoke", "preset: huge", "preset: should be one of .*quick"),
        ("tasks: [small-length", "tasks: [toy", "cases.other-tasks: toy is not one of"),
        ("corpora: null", "corpora: [metor]", "corpora: metor is not one of .*meteor"),
        (
            "training: {}",
            "training: {epoch: 2}",
            "training: unknown key epoch; did you mean epochs",
        ),
        ("training: {}", "training: {dropout: 2}", "training: dropout: .* less than 1"),
        ("training: {}", "training: {seed: 3}", "training: seed is set for each model"),
        ("max_words: 20", "max_word: 9", "data.bible.*did you mean max_words"),
        ("      recipe: paper", "      recipe: slow", "presets.paper: recipe: "),
        ("batch: 1024", "batch: 0", "presets.large: sizes.synthetic: batch: "),
        ("{pooled: false}", "{bem: 1}", "unpooled.decoding: unknown key bem"),
        ("  beam: 5", "  beam: 5\n  beam: 6", "beam is set twice"),
        ("  beam: 5", "\tbeam: 5", "cannot start any token"),
    ],
)
def test_a_wrong_key_or_value_is_refused_by_line_and_name(shipped, old, new, message):
    text = shipped.path.read_text().replace("preset: quick", "preset: smoke")
    line = (text[: text.index(old)] + new).count("\n") + 1
    Path("params.yaml").write_text(text.replace(old, new, 1))
    with pytest.raises(DpageError, match=f"^params.yaml, line {line}: .*{message}"):
        load_plan({})


def test_settings_that_clash_name_their_model_and_a_wrong_override_names_the_option(planned):
    with pytest.raises(DpageError, match="on toy: tied needs embedding and hidden to be equal"):
        planned(training={"hidden": 10})
    with pytest.raises(DpageError, match=r"^--config: decoding.beam: "):
        planned(config={"decoding": {"beam": 0}})


def test_params_as_windows_saves_them_mean_the_same(shipped):
    Path("p.yaml").write_text(shipped.path.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert read_params(Path("p.yaml")).values == shipped.values


def test_the_shipped_file_has_no_anchors_and_no_preset_replaces_a_value(shipped):
    assert not any(isinstance(t, yaml.AnchorToken) for t in yaml.scan(shipped.path.read_text()))
    for name in shipped.values["presets"]:
        assert apply_preset(shipped, name, {}).replaced == {}


def test_overrides_are_yaml_under_plain_or_dotted_keys():
    entries = ["patterns=[2, 3]", "training={clip: 1}", "training.epochs=3"]
    assert parse_overrides(entries) == {"patterns": [2, 3], "training": {"clip": 1, "epochs": 3}}
    for entry, message in (("preset", "takes KEY=VALUE"), ("seeds=[1", "not valid YAML")):
        with pytest.raises(DpageError, match=message):
            parse_overrides([entry])
