import json

import pytest

from dpage.errors import DpageError
from dpage.metrics import sari, score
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
        ("a\tb", "not one JSON object"),
        ("[" * 5000, "not one JSON object"),
        ('["a"]', "not one JSON object"),
        ('{"paraphrases": ["a"]}', '"source" is missing'),
        ('{"source": "a", "paraphrases": "b"}', '"paraphrases" is missing or is not a list'),
        (record("a", None), '"paraphrases" is missing or is not a list'),
        (record("a", "b", patterns=[1, 2]), '"patterns" is not a list as long as'),
        (record("a", "b", patterns=1), '"patterns" is not a list as long as'),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_record_is_named_by_file_line_and_cause(write, line, cause):
    with pytest.raises(DpageError, match=f"out.jsonl, line 2: {cause}"):
        read_outputs(write(record("a", "b"), line))


def test_references_are_found_by_source_and_blank_sources_are_counted(write):
    path = write(record(" a b ", "x y"), record("", ""), record("c", "z."))
    pairs = [("c", "z ."), ("a b", "x y w"), ("d", "e"), ("a b ", "q"), ("a b", "q"), ("c", "")]
    expected = score(
        ["a b", "c"], [["x y"], ["z."]], [["x y w", "q", "q"], ["z ."]], tokenize="13a"
    )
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


def test_a_repeated_reference_counts_each_time(write):
    source, output = "the big dog ran home", "the large dog ran home"
    references = ["the big dog went home"] * 3 + [output]
    result = score_file(write(record(source, output)), [(source, text) for text in references])
    assert result["sari"] == sari([source], [[output]], [references])
    assert result["sari"] == pytest.approx([0.5220], abs=5e-5)
    assert "|refs:all|" in result["signature"]


PAIRS = [("a b c d", "a b c x"), ("e f g h", "e f g y"), ("12345", "12345")]


def test_a_rewrite_is_scored_under_its_pattern_wherever_it_stands(write, caplog):
    path = write(
        record("a b c d", "z z", "a b c x", patterns=[3, 1], meaning=[0.9, 0.8]),
        record("e f g h", "z z z z", patterns=[3], meaning=[0.9]),
        record("12345", patterns=[], meaning=[], reason="nothing to reword"),
    )
    result = score_file(path, PAIRS)
    assert (result["patterns"], result["outputs"]) == ([1, 3], [1, 2])
    assert (result["items"], result["unanswered"], result["empty"]) == (2, 1, 0)
    assert (result["bleu"], result["length"]) == ([1, 0], [4, 3])
    assert result["signature"].endswith("|by:pattern|lists:uneven")
    assert "only the 3 paraphrases given are scored, and 1 of the 3 sources" in caplog.text


@pytest.mark.parametrize("patterns", [None, [2, 2], [1, None], [1, [2]]])
def test_without_a_pattern_each_the_places_in_the_lists_are_the_decoders(write, caplog, patterns):
    first = record("e f g h", "e f g y", patterns=patterns and [2])
    result = score_file(write(first, record("a b c d", "a b c x", "z", patterns=patterns)), PAIRS)
    assert (result["bleu"], result["outputs"], result["unanswered"]) == ([1, 0], [2, 1], 0)
    assert "patterns" not in result
    assert ("line 2: not every paraphrase has a pattern" in caplog.text) == bool(patterns)


def test_a_source_left_unanswered_shows_even_if_the_other_lists_are_full(write):
    result = score_file(write(record("a b c d", "a b c x"), record("e f g h")), PAIRS)
    assert (result["bleu"], result["unanswered"]) == ([1], 1)
    assert result["signature"].endswith("|lists:uneven")


def test_a_file_with_no_paraphrase_is_refused(write):
    with pytest.raises(DpageError, match='every "paraphrases" is empty'):
        score_file(write(record("12345", reason="nothing to reword")), PAIRS)


def test_a_plain_line_answers_a_distinct_source_or_a_pair(tmp_path, caplog):
    pairs, path = [("b", "x"), ("a", "y"), ("b", "z")], tmp_path / "out.txt"
    expected = score(["b", "a"], [["z"], [""]], [["x", "z"], ["y"]]) | {"skipped": 0}
    for text in ("z\n\n", "z\n\nz\n", "z\n\nother\n"):
        path.write_text(text)
        assert score_file(path, iter(pairs)) == expected
        assert ("line 3: its source has another output" in caplog.text) == ("other" in text)
    path.write_text("z\n")
    with pytest.raises(DpageError, match=r"has 1 lines, but .* 2 distinct sources in 3 pairs"):
        score_file(path, pairs)
