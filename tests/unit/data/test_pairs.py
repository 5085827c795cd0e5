import csv
import gzip
import io
import json
import os
from collections import Counter

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from dpage.config.corpus import PairFile
from dpage.data.pairs import read_pairs
from dpage.errors import DpageError

few = settings(
    derandomize=True,
    max_examples=40,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
PAIRS = [("Well, Zoë", "so; then"), ("007", "null")]


def read(path, **settings):
    dropped = Counter()
    return list(read_pairs(PairFile(path=str(path), **settings), dropped)), dropped


@pytest.mark.parametrize(
    ("name", "content", "dropped"),
    [
        ("a.txt", "Well, Zoë\tso; then\n007\tnull", {}),
        ("a.tsv", "id\tTARGET\t Source\n1\tso; then\tWell, Zoë\n2\tnull\t007\n", {}),
        ("a.tsv", "Well, Zoë\tso; then\t\n\nalone\n\tb\n007\tnull\n",
         {"empty row": 1, "no target": 1, "no source": 1}),
        ("a.csv", '"Well, Zoë", so; then\n007,null\n', {}),
        ("a.csv", "source|target\nWell, Zoë|so; then\n007|null\n", {}),
        ("a.tsv", '"Original"\t"Paraphrase"\n"Well, Zoë"\t"so; then"\n007\t"null"\n', {}),
        ("a.csv", 'Well, Zoë;"so; then"\n007;null\n', {}),
        ("a.csv", '"Well,\r\nZoë"\t"so;\tthen"\n007\tnull\n', {}),
        ("A.CSV", '\ufeffMine, 2024;\r\n;\r\nSource;Target\r\nWell, Zoë;"so; then"\r\n;\r\n'
         "Source;Target\r\n007;null\r\n",
         {"above the header": 2, "empty row": 1, "repeated header": 1}),
        ("a.jsonl", '{"Source": "Well, Zo\\u00eb", "target": "so;\\nthen"}\n\n'
         '{"source": "007", "target": "null", "id": 2}\n{"source": "a", "target": null}',
         {"empty row": 1, "no target": 1}),
    ],
)  # fmt: skip
def test_every_form_gives_the_same_pairs(write, name, content, dropped):
    assert read(write(name, content)) == (PAIRS, dropped)
    assert read(write(f"{name}.gz", gzip.compress(content.encode()))) == (PAIRS, dropped)


def test_texts_are_not_interpreted(write):
    pairs = [("nan", "NA"), ("<unk>", "</s> <pad>"), ('"open', '"shut"'), ("a\u2028b", "c\fd\x85e")]
    assert read(write("a.tsv", "\n".join(map("\t".join, pairs))))[0] == pairs
    assert read(write("a.jsonl", '{"source": 1.50, "target": 7}'))[0] == [("1.50", "7")]


@pytest.mark.parametrize("header", [[], [("source", "target")]])
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("text", ['say "c"', '"c"', "two\nlines", "a\ttab"])
def test_a_spreadsheets_quoting_of_tsv_is_removed(write, caplog, header, quoting, text):
    table = io.StringIO()
    rows = [*header, *[("a", "b")] * 60, (text, "d")]
    csv.writer(table, delimiter="\t", quoting=quoting).writerows(rows)
    assert read(write("a.tsv", table.getvalue()))[0][59:] == [
        ("a", "b"), (" ".join(text.split()), "d"),
    ]  # fmt: skip
    assert not caplog.messages


@pytest.mark.parametrize(
    "pairs",
    [
        [('"Stop," he said.', 'He said, "Stop."'), ('"It is over."', '"a ""b"""')],
        [('"One row opens it', "a"), ("b", "c"), ("d", 'a later one closes it"')],
        [('"The source opens it', 'the target closes it"'), ("a", "b")],
        [("a", '"It is never closed'), ("b", "c")],
        [('"', "a quote"), ("b", '5" nails')],
    ],
)
def test_quotation_marks_in_plain_tsv_stay_text(write, pairs):
    assert read(write("a.tsv", "\n".join(map("\t".join, pairs)))) == (pairs, {})


def test_quotes_that_could_be_either_are_kept_with_a_warning_whose_remedy_works(write, caplog):
    content = 'a\tb\n"yes, it is"\td\n' * 2
    assert read(write("a.tsv", content))[0][1] == ('"yes, it is"', "d")
    assert read(write("a.csv", content))[0][1] == ("yes, it is", "d")
    (warning,) = caplog.messages
    assert "line 2: these quotes are kept" in warning and "extension .csv" in warning


def test_a_pipe_is_read_once():
    reader, writer = os.pipe()
    with os.fdopen(reader), os.fdopen(writer, "w") as feed:
        feed.write('source\ttarget\n"a ""b"""\tc\n')
        feed.close()
        assert read(f"/dev/fd/{reader}") == ([('a "b"', "c")], {})


@pytest.mark.parametrize("indent", [None, 2])
def test_json_may_be_an_array_and_a_target_a_list(write, indent):
    records = [{"source": "a b", "target": ["c d", "e f"]}, {"source": "g", "target": []}]
    expected = [("a b", "c d"), ("a b", "e f")], {"no target": 1}
    assert read(write("a.json", "\n".join(map(json.dumps, records)))) == expected
    assert read(write("a.json", json.dumps(records, indent=indent))) == expected
    assert read(write("a.json", json.dumps(records[0], indent=indent)))[0] == expected[0]
    longer_than_a_line = json.dumps(records * 2000, indent=indent).encode()
    assert read(write("a.json.gz", gzip.compress(longer_than_a_line)))[0] == expected[0] * 2000


def test_named_columns_and_encoding(write):
    path = write("a.csv", "n,after,before\n1,thé,café\n".encode("cp1252"))
    pairs, _ = read(path, source_column="Before", target_column="after", encoding="cp1252")
    assert pairs == [("café", "thé")]
    with pytest.raises(DpageError, match="no header with the columns 'q' and 'target'"):
        read(path, source_column="q", encoding="cp1252")


def test_a_blank_line_does_not_shift_parallel_files(write):
    pairs = read(write("s", "a\n\nc\n"), target_path=str(write("t", "x\ny\nz\n")))
    assert pairs == ([("a", "x"), ("c", "z")], {"no source": 1})


def test_blank_lines_at_the_end_of_one_parallel_file_do_not_count(write):
    assert read(write("s", "a\n\n \n"), target_path=str(write("t", "x"))) == ([("a", "x")], {})
    with pytest.raises(DpageError, match="has 3 lines but"):
        read(write("s", "a\n\nb\n"), target_path=str(write("t", "x")))


@pytest.mark.parametrize(("sources", "targets"), [(2, 5), (5, 2)])
def test_parallel_files_of_different_lengths(write, sources, targets):
    with pytest.raises(DpageError, match=f"has {sources} lines but .* has {targets};"):
        read(write("s", "a\n" * sources), target_path=str(write("t", "x\n" * targets)))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.tsv", "", "no pairs"),
        ("a.csv", "source,target\n", "no pairs"),
        ("a.csv", "one\ncolumn; only\nhere\n", r"no pairs \(no target: 3\)"),
        ("a.csv", ",a\n,b; c\n", r"no pairs \(no source: 2\)"),
        ("a.tsv", "a,b\n", "with a tab between.*extension .csv"),
        ("a.tsv", "a\tb\n1\tc\td\n", "line 2: 3 cells"),
        ("a.csv", "source,target\nwell, a,b\n", "line 2: 3 cells, but the header has 2"),
        ("a.csv", "1;a;b\n2;c;d\n", "line 1: 3 cells"),
        ("a.csv", "a,b;c\n", "either ',' or ';'"),
        ("a.csv", 'a,b\n"c,d\ne,f\n', "line 2: broken CSV quoting"),
        ("a.csv", "source,target,Target\na,b,c\n", "2 columns are named 'target'"),
        ("a.tsv", '"source"\t"target"\n"a" b\tc\n', "line 2: broken CSV quoting"),
        ("a.tsv", '"a\nb"\tc\n"d" e\tf\n', "line 3: broken CSV quoting"),
        ("a.tsv", 'a\tb\n"c\nd\te\nf"\tg\n', "line 2: a quote opens"),
        ("a.tsv", "a\tb\rc\td\r", "CR alone"),
        ("a.jsonl", '{"source": "a"', "line 1: not one JSON object"),
        pytest.param("a.jsonl", "[" * 50_000, "line 1: not one JSON object", id="deep"),
        ("a.jsonl", '["a", "b"]', "line 1: not one JSON object"),
        ("a.jsonl", '{"source": "a", "text": "b"}', "no key 'target' among"),
        ("a.jsonl", '{"source": "a", "target": [["b"]]}', "'target' must be a text"),
        ("a.jsonl", '{"source": ["a"], "target": "b"}', "'source' must be a text"),
        ("a.jsonl", '[\n{"source": "a", "target": "b"}]', "named .json"),
        ("a.json", '[\n{"source": "a", "target": "b"},\n{"sou', "line 3, character 2: not one"),
        ("a.json", '[{"source": "a", "target": "b"}, {"source": "c"}]', "item 2: no key 'target'"),
        ("a.json", "[]", "no pairs"),
        pytest.param("a.json", "[" * 50_000, "nested too deeply", id="deep array"),
        pytest.param(
            "a.json", json.dumps([{"source": "a" * 100_001, "target": "b"}]), "limit", id="long"
        ),
        ("a.jsonl", '{"source": "\\ud800", "target": "b"}', "'source' must be a text"),
    ],
)
def test_faults(write, name, content, message):
    with pytest.raises(DpageError, match=f"{name}.*{message}"):
        read(write(name, content))


texts = st.text("ab \"',;\\é語\u2028\x85", min_size=1).map(str.strip).filter(bool)


@few
@given(st.lists(st.tuples(texts, texts), min_size=1, max_size=5), st.sampled_from(",;\t|"))
def test_pairs_survive_each_format(write, pairs, delimiter):
    table = io.StringIO()
    csv.writer(table, delimiter=delimiter).writerows([("source", "target"), *pairs])
    records = (json.dumps({"source": s, "target": t}, ensure_ascii=False) for s, t in pairs)
    assert read(write("a.csv", table.getvalue())) == (pairs, {})
    plain = [('"Yes," I said', "a"), *pairs]
    assert read(write("a.tsv", "\n".join(map("\t".join, plain)))) == (plain, {})
    assert read(write("a.jsonl", "\n".join(records))) == (pairs, {})


@few
@given(st.text('a\t\t,;"\n\n\r{}[]'), st.sampled_from(["a.tsv", "a.csv", "a.jsonl", "a.json"]))
def test_any_file_gives_clean_pairs_or_one_line(write, content, name):
    try:
        pairs, _ = read(write(name, content))
    except DpageError as error:
        assert name in str(error) and "\n" not in str(error)
    else:
        assert pairs and all(text and not set(text) & set("\t\r\n") for p in pairs for text in p)
