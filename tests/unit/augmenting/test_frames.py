import pandas as pd
import pytest
from improvised import improvised
from scripted import scripted

import dpage
from dpage.config.training import MAX_TOKENS
from dpage.errors import DpageError


def new_rows(texts, script=None, checked=False, labels=None, **options):
    table = pd.DataFrame({"text": texts, "intent": labels})
    result = dpage.augment(scripted(script, checked), table, "text", **options)
    new = result[result.dpage_pattern > 0]
    return list(zip(new.dpage_row, new.dpage_pattern, new.text, strict=True))


@pytest.mark.parametrize("kind", ["object", "string", "category"])
def test_a_frame_keeps_its_columns_types_and_index(kind):
    table = pd.DataFrame({"id": ["007", "NA", "x"], "n": pd.array([1, None, 3], "Int64")})
    table[0] = pd.Series(["red", None, "blue"], dtype=kind)
    table.index = pd.Index(["b", "a", "b"], name="key")
    before = table.copy()
    result = dpage.augment(scripted(), table, 0, n=1)
    pd.testing.assert_frame_equal(table, before)
    pd.testing.assert_frame_equal(result[["id", "n"]], table[["id", "n"]].iloc[[0, 0, 1, 2, 2]])
    assert list(result.columns) == ["id", "n", 0, "dpage_row", "dpage_pattern"]
    assert result[0].dtype == kind
    assert list(result[0].dropna()) == ["red", "red one", "blue", "blue more"]
    assert list(result.dpage_row) == [1, 1, 2, 3, 3]


def test_an_empty_frame_gains_the_columns():
    result = dpage.augment(scripted(), pd.DataFrame({"t": [], "l": []}), "t", label="l")
    assert result.shape == (0, 4)


def test_a_small_n_takes_the_patterns_in_turn():
    assert [row[:2] for row in new_rows(["x", "y", "z"], n=2)] == [
        (1, 1), (1, 2), (2, 2), (2, 3), (3, 1), (3, 3),
    ]  # fmt: skip


def test_repeats_of_an_lstm_are_left_out_and_do_not_count_towards_n():
    rows = new_rows(["red"], {"red": ["red", "crimson", "crimson"]}, n=2)
    assert [text for _, _, text in rows] == ["crimson"]


def test_a_checked_model_names_the_patterns_that_it_kept():
    script = {"red": ["wrong", "crimson", "scarlet"], "blue": ["wrong"] * 3}
    rows = new_rows(["blue", "red"], script, checked=True, patterns=[1, 3])
    assert rows == [(2, 3, "scarlet")]


def test_no_rewrite_copies_an_earlier_or_later_row_or_another_rewrite():
    script = {"red": ["Navy!", "dark", "rose"], "navy": ["RED", "Dark .", "blue"]}
    assert new_rows(["red", "navy", "red"], script) == [
        (1, 2, "dark"), (1, 3, "rose"), (2, 3, "blue"),
    ]  # fmt: skip


@pytest.mark.parametrize(
    "formula", ["=SUM(A1)", "+cmd", "-x", "@SUM(A1)", " \t=x", '"=x"', "＝x", "x;=SUM(A1)"]
)
def test_no_rewrite_is_a_formula(formula):
    rows = new_rows(["red"], {"red": [formula, "e-mail me, @ home", "?"]})
    assert rows == [(1, 2, "e-mail me, @ home")]


def test_rows_with_no_words_or_too_many_are_passed_over():
    rows = new_rows(["red", "x " * (MAX_TOKENS + 1), "", "42", 7, "blue"], patterns=[2])
    assert rows == [(1, 2, "red too"), (6, 2, "blue too")]


def test_a_label_drops_only_what_is_nearer_to_another():
    texts = ["I lost my card", "cancel my transfer", "my card was stolen", "cancel it"]
    labels = ["lost", "cancel", "lost", None]
    script = {texts[0]: ["cancelling the transfer", "someone has stolen it", "qqq"]}
    options = {"script": script, "labels": labels}
    unfiltered, filtered = new_rows(texts, **options), new_rows(texts, label="intent", **options)
    assert set(unfiltered) - set(filtered) == {(1, 1, "cancelling the transfer")}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"label": "kind"}, r"no column 'kind' among \['text', 'intent'\]"),
        ({"label": "text"}, "both name 'text'"),
        ({"n": 0}, "at least 1"),
        ({"beem": 2}, "did you mean beam"),
    ],
)
def test_a_wrong_argument_is_named(options, message):
    with pytest.raises(DpageError, match=message):
        new_rows([""], **options)


def test_a_list_of_dicts_gives_one_that_shares_nothing_with_it():
    table = [{"text": "red", "tags": ["a"]}, {"id": 7}]
    result = dpage.augment(scripted(), table, "text", n=1)
    assert result == [
        {"text": "red", "tags": ["a"], "dpage_row": 1, "dpage_pattern": 0},
        {"text": "red one", "tags": ["a"], "dpage_row": 1, "dpage_pattern": 1},
        {"id": 7, "dpage_row": 2, "dpage_pattern": 0},
    ]
    result[1]["tags"].append("b")
    assert result[0]["tags"] == table[0]["tags"] == ["a"]
    assert dpage.augment(scripted(), [], "text") == []


def test_a_dataset_keeps_its_features_and_format():
    datasets = pytest.importorskip("datasets")
    spans = [[], [{"start": 3, "end": 8}], []]
    columns = {"text": ["unused", "to Leeds", None], "label": [0, 1, 0], "spans": spans}
    table = datasets.Dataset.from_dict(columns, split="train")
    table = table.cast_column("label", datasets.ClassLabel(names=["stay", "go"])).select([1, 2])
    model = improvised(lambda text, _: [f"on {text}"])
    result = dpage.augment(model, table.with_format("numpy"), "text", label="label")
    assert type(result) is datasets.Dataset
    assert (result.format["type"], result.split) == ("numpy", "train")
    assert {name: result.features[name] for name in columns} == table.features
    assert [list(row.values()) for row in result.to_list()] == [
        ["to Leeds", 1, [{"start": 3, "end": 8}], 1, 0],
        ["on to Leeds", 1, [{"start": 6, "end": 11}], 1, 1],
        [None, 0, [], 2, 0],
    ]


@pytest.mark.parametrize("table", [["red"], {"text": ["red"]}, "t.csv", pd.Series(["red"])])
def test_any_other_table_is_refused(table):
    with pytest.raises(DpageError, match="must be a pandas DataFrame, a list of dicts, or one"):
        dpage.augment(scripted(), table, "text")
