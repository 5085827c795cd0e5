import json

import pytest

from dpage.errors import DpageError
from dpage.metrics import score
from dpage.metrics.outputs import read_outputs, score_file


def record(source, *paraphrases, **extra):
    return json.dumps({"source": source, "paraphrases": paraphrases, **extra}, ensure_ascii=False)


@pytest.fixture
def write(tmp_path):
    def write(*lines):
        path = tmp_path / "out.jsonl"
        path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
        return path

    return write


def test_texts_come_back_as_written_and_in_order(write):
    path = write(
        record("a\u2028b\x85c", "null", "007", scores=[0, 1]), record("", "", ""), "", record(" ")
    )
    assert read_outputs(path) == (["a\u2028b\x85c", "", " "], [["null", "007"], ["", ""], []])


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("a\tb", "not JSON"),
        ("[" * 5000, "not JSON"),
        ('["a"]', "expected an object"),
        ('{"paraphrases": ["a"]}', '"source" is missing'),
        ('{"source": "a", "paraphrases": "b"}', '"paraphrases" is missing or is not a list'),
        (record("a", None), '"paraphrases" is missing or is not a list'),
        (record("a"), '"paraphrases" is empty'),
        (record("a", "b", "c"), "2 paraphrases, but earlier records have 1"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_record_is_named_by_file_line_and_cause(write, line, cause):
    with pytest.raises(DpageError, match=f"out.jsonl, line 2: {cause}"):
        read_outputs(write(record("a", "b"), line))


def test_references_are_found_by_source_and_blank_sources_are_counted(write):
    path = write(record(" a b ", "x y"), record("", ""), record("c", "z."))
    pairs = [("c", "z ."), ("a b", "x y w"), ("d", "e"), ("a b ", "q"), ("a b", "q"), ("c", "")]
    expected = score(["a b", "c"], [["x y"], ["z."]], [["x y w", "q"], ["z ."]], tokenize="13a")
    assert score_file(path, iter(pairs), tokenize="13a") == {**expected, "skipped": 1}


def test_a_source_without_references_is_named_by_line(write):
    path = write(record("", ""), record("a", "x"), record("b", "y"))
    with pytest.raises(DpageError, match=r"out\.jsonl, line 3: no reference has the source 'b'"):
        score_file(path, [("a", "x")])


def test_a_file_with_nothing_to_score_is_refused(write):
    with pytest.raises(DpageError, match="no record with a source"):
        score_file(write(record("", "")), [("a", "x")])


@pytest.mark.parametrize("source", ["Zoe\u0308 has cats", "Zoë\u00a0has\tcats"])
def test_a_source_finds_the_references_of_one_that_looks_the_same(tmp_path, source):
    (tmp_path / "out.jsonl").write_text(json.dumps({"source": source, "paraphrases": ["a b"]}))
    assert score_file(tmp_path / "out.jsonl", [("Zoë has cats", "a b")])["coverage"] == 1
