"""Entities given as offsets are kept word for word, and the offsets follow them."""

import ast
import csv
import io
import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from improvised import improvised

import dpage
from dpage.augmenting.rows import LabelledRow
from dpage.errors import DpageError

OLD, NEW = "I need a flight to Lisbon", "Please find me a flight to Lisbon"


def model(checked=False):
    """Its likeliest rewrite changes the city."""

    def write(text, _):
        new = text.replace("I need", "Please find me")
        return [new.replace("Lisbon", "Porto"), new]

    return improvised(write, checked=checked)


def layouts(start, end):
    span = {"start": start, "end": end}
    return {
        "Rasa": {"entities": [span | {"value": "LIS", "entity": "city"}]},
        "bare": {"entities": [span]},
        "as text": {"entities": [{"start": str(start), "end": str(end)}]},
        "with a point": {"entities": [[float(start), float(end), "GPE"]]},
        "spaCy": {"entities": [[start, end, "GPE"]]},
        "spaCy nested": {"annotations": {"entities": [[start, end, "GPE"]]}},
        "spaCy's Doc": {"ents": [span | {"label": "GPE"}], "sents": [{"start": 0, "end": end}]},
        "Prodigy": {"spans": [span | {"label": "GPE"}], "answer": "accept"},
        "doccano": {"label": [[start, end, "GPE"]]},
        "Dataset": {"entities": {"start": [start], "end": [end], "label": ["GPE"]}},
        "any key, with the words": {"places": [span | {"name": "Lisbon"}]},
        "flat, with the words": span | {"city": "Lisbon"},
    }


@pytest.mark.parametrize("checked", [False, True])
@pytest.mark.parametrize("name", layouts(0, 0))
def test_offsets_follow_their_words(augment_file, name, checked):
    old, new = {"text": OLD} | layouts(19, 25)[name], {"text": NEW} | layouts(27, 33)[name]
    expected = [row | {"dpage_row": 1, "dpage_pattern": at} for at, row in enumerate([old, new])]
    lines = augment_file("t.jsonl", json.dumps(old), model(checked)).splitlines()
    assert list(map(json.loads, lines)) == expected
    assert dpage.augment(model(checked), [old], "text") == expected
    assert dpage.augment(model(checked), pd.DataFrame([old]), "text").to_dict("records") == expected


@pytest.mark.parametrize(("spell", "parse"), [(json.dumps, json.loads), (repr, ast.literal_eval)])
def test_offsets_in_a_csv_cell_follow_too_and_count_leading_spaces(augment_file, spell, parse):
    rows = [["text", "entities"], [f" {OLD}", spell([(20, 26, "GPE")])]]
    csv.writer(table := io.StringIO()).writerows(rows)
    text, entities, *_ = list(
        csv.reader(augment_file("t.csv", table.getvalue(), model()).splitlines())
    )[2]
    ((start, end, _),) = parse(entities)
    assert (text.strip(), text[start:end]) == (NEW, "Lisbon")


def test_a_frame_from_parquet_holds_arrays():
    table = pd.DataFrame({"text": [OLD], "spans": [np.array([{"start": 19, "end": 25}])]})
    assert dpage.augment(model(), table, "text").spans.iloc[1] == [{"start": 27, "end": 33}]


def test_the_same_words_twice_keep_their_own_labels():
    def swap(text, _):
        _, first, _, second = text.split()
        return [f"to {second} from {first}"]

    row = {"text": "from Leeds to Leeds", "entities": [(5, 10, "start"), (14, 19, "goal")]}
    new = dpage.augment(improvised(swap), [row], "text")[1]
    assert new["text"] == "to Leeds from Leeds"
    assert new["entities"] == [(14, 19, "start"), (3, 8, "goal")]


def test_prodigys_tokens_and_hashes_are_made_anew():
    span = {"start": 19, "end": 25, "token_start": 5, "token_end": 5}
    tokens = [{"text": "I", "start": 0, "end": 1, "id": 0, "ws": True}]
    row = {"text": OLD, "spans": [span], "tokens": tokens, "_input_hash": 5}
    old, new = dpage.augment(model(), [row], "text")
    assert [NEW[token["start"] : token["end"]] for token in new["tokens"]] == NEW.split()
    assert new["tokens"][6] == {"text": "Lisbon", "start": 27, "end": 33, "id": 6, "ws": False}
    assert new["spans"] == [{"start": 27, "end": 33, "token_start": 6, "token_end": 6}]
    assert old["_input_hash"] == 5 != new["_input_hash"]


@pytest.mark.parametrize(
    "others",
    [
        {"segments": [{"start": 0, "end": 6}], "start": 2, "end": 900},
        {"labels": [0, 1], "label": [[0, 1]]},
        {"context": "x" * 60, "spans": [{"start": 50, "end": 60}]},
    ],
)
def test_numbers_that_do_not_point_into_the_text_are_copied(others):
    new = dpage.augment(model(), [{"text": "I need it"} | others], "text")[1]
    assert new == {"text": "Please find me it", **others, "dpage_row": 1, "dpage_pattern": 1}


@pytest.mark.parametrize(
    ("others", "message"),
    [
        ({"entities": [[19, 26, "GPE"]]}, "offsets 19 to 26 in 'entities'.* 25 characters"),
        ({"spans": [{"start": 18, "end": 24, "text": "Lisbon"}]}, "give ' Lisbo'"),
        ({"slots": "O O O O O B-city"}, "'slots' labels the text's tokens"),
        ({"tokens": OLD.split(), "ner_tags": [0] * 6}, "'ner_tags' labels the text's tokens"),
    ],
)
def test_labels_that_cannot_follow_are_refused_by_line(augment_file, others, message):
    with pytest.raises(DpageError, match=f"line 2: .*{message}"):
        augment_file("t.jsonl", '{"text": "x"}\n' + json.dumps({"text": OLD} | others))


def test_a_rewrite_that_loses_an_entity_is_dropped():
    row = {"text": OLD, "entities": [[19, 25, "GPE"]]}
    assert len(dpage.augment(model(), [row], "text", documents=False)) == 1


@given(st.text("ab []()\n語😀", min_size=1), st.lists(st.tuples(*[st.integers(0, 12)] * 2)))
def test_any_entities_follow_even_if_they_overlap(text, pairs):
    spans = [[a, b, "X"] for a, b in pairs if b <= len(text) and text[a:b].strip()]
    row = LabelledRow({"text": text, "entities": spans}, "text", "here")
    new = {"entities": []} | row.changes(f"So, {row.annotated()}")
    assert new == {"text": f"So, {text}", "entities": [[a + 4, b + 4, "X"] for a, b, _ in spans]}
