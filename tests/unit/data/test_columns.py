"""Which columns and rows of a file are taken, and what is said about them."""

import json
from collections import Counter
from itertools import pairwise

import pytest
from typer.testing import CliRunner

from dpage.cli import app
from dpage.config.base import checked
from dpage.config.corpus import PairFile
from dpage.data.pairs import read_pairs
from dpage.errors import DpageError
from dpage.experiments.paper.corpora.settings import SynLength, SynOrder, SynScale, SynSub
from dpage.experiments.paper.corpora.synthetic import generate
from dpage.experiments.paper.steps.corpora import split

THINGS = [f"{a} {b}" for a in ("red", "old", "new", "gold") for b in ("card", "pin", "app")]
TEXTS = [f"{start} my {thing}" for start in ("where is", "i have lost") for thing in THINGS]
PAIR = ("how old is it", "what is its age")
QUORA = "id,question1,question2,is_duplicate\n0,a b,c d,1\n1,e f,g h,0\n\n2,i j,k l,1\n"


@pytest.fixture
def read(write):
    def read(name, content, **settings):
        if not isinstance(content, str):
            content = "".join("\t".join(map(str, row)) + "\n" for row in content)
        read.dropped = Counter()
        return list(read_pairs(PairFile(path=str(write(name, content)), **settings), read.dropped))

    return read


@pytest.mark.parametrize(
    "header",
    ["Original,Paraphrase", "src,tgt", "input_text,target_text", "Sentence 1,Sentence 2",
     "text_a,text_b", "question,Paraphrased question", "#1 String,#2 String"],
)  # fmt: skip
def test_common_headers_are_known_in_either_order(read, header):
    source, target = header.split(",")
    assert read("a.csv", f"{source};{target}\n{';'.join(PAIR)}") == [PAIR]
    assert read("a.tsv", [["My title"], [target, source], PAIR[::-1]]) == [PAIR]
    assert read("a.jsonl", json.dumps({target: PAIR[1], source: PAIR[0]})) == [PAIR]


def test_named_columns_outrank_common_ones(read):
    rows = [["text", "paraphrase", "source", "target"], "abcd"]
    assert read("a.tsv", rows) == [("c", "d")]
    assert read("a.tsv", rows, source_column="paraphrase", target_column="text") == [("b", "a")]
    assert read("a.tsv", [["Original", "mine"], "ab"], target_column="mine") == [("a", "b")]
    with pytest.raises(DpageError, match="line 1: 'text' or 'source' could be the source"):
        read("a.tsv", [["text", "paraphrase", "source"], "abc"])


def test_words_that_could_be_a_header_are_a_pair_inside_a_table(read):
    rows = [("big", "large"), ("old", "new"), ("text", "reference")]
    assert read("a.tsv", rows) == rows


def test_the_log_shows_the_columns_and_the_first_pair(read, caplog):
    with caplog.at_level("INFO", "dpage"):
        read("a.csv", "Original,Paraphrase\n\na b,c d\ne,f\n")
        read("b.csv", "a b,c d\n")
    assert "b.csv: no header, so sources from column 1" in caplog.text
    assert "a.csv, line 1: sources from 'Original', targets from 'Paraphrase'" in caplog.text
    assert "a.csv, line 3: the first pair is 'a b' → 'c d'" in caplog.text


def test_an_unknown_header_gets_a_warning(read, caplog):
    pairs = list(pairwise(TEXTS))
    read("a.tsv", pairs)
    read("a.tsv", [("source", "target"), ("hi", "hello"), *pairs])
    assert not caplog.messages
    read("a.tsv", [("Frage", "Umformulierung"), *pairs])
    assert "line 1: 'Frage' and 'Umformulierung' are taken as a pair" in caplog.text


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([("my card is lost", "lost_card")], "line 1: the targets, such as 'lost_card', .*augment"),
        (
            [("text", "label"), ("where is it", "find")],
            "line 2: the targets.* like labels.*dpage augment",
        ),
        ([("LostCard", text) for text in TEXTS], "the sources.* like labels"),
        ([(text, "yes" if "lost" in text else "no") for text in TEXTS], "like labels"),
        ([(text, n % 2) for n, text in enumerate(TEXTS)], "like labels"),
        ([("怎么修改我的密码？", "change_pin"), ("我的订单在哪里？", "find_order")], "like labels"),
        ([(1, "how old is it")], "line 1: the sources, such as '1', look like ids"),
        ([("key", "body"), *enumerate(TEXTS)], "line 2: the sources, such as '0', look like ids"),
        ([(text, f"6f9619ff-8b86-d0{n}") for n, text in enumerate(TEXTS)], "targets.* like ids"),
        ([("a b", ["c d", "e f"])], "look like lists"),
    ],
)
def test_labels_and_ids_are_refused_with_a_way_to_go_on(read, rows, message):
    with pytest.raises(DpageError, match=f"a.tsv.*{message}.*--no-check-columns"):
        read("a.tsv", rows)
    assert len(read("a.tsv", rows, check_columns=False)) == len(rows)


def test_labels_are_refused_in_every_format(read, write):
    labels = write("labels", "lost_card\n")
    with pytest.raises(DpageError, match=r"labels, line 1: .*dpage augment"):
        read("texts", "my card is lost\n", target_path=str(labels))
    for name, content in [
        ("a.csv", "id,text,intent\n1,my card is lost,lost_card\n"),
        ("a.jsonl", '{"text": "my card is lost", "label": "lost_card"}'),
        ("a.json", '[{"text": "my card is lost", "target": 0}]'),
    ]:
        with pytest.raises(DpageError, match=f"{name}, (line|item) 1: .*dpage augment"):
            read(name, content)


def test_what_may_be_labels_or_summaries_only_gets_a_warning(read, caplog):
    assert len(read("a.tsv", [(text, "card trouble") for text in TEXTS])) == len(TEXTS)
    assert "'card trouble', look like labels" in caplog.text
    assert len(read("a.tsv", [("question", "topic"), ("big", "large")])) == 2
    assert "'large', look like labels" in caplog.text


@pytest.mark.parametrize(
    "rows",
    [
        [("big", word) for word in ("large", "huge", "vast", "great", "not small", "very large")],
        [("asap", "as soon as possible"), ("fyi", "for your own information")] * 50,
        [(f"the {thing}", "it") for thing in THINGS],
        [(text, "what became of my card") for text in TEXTS],
        [("new_york", "nyc"), ("b2b", "business sales")],
        [(n, n * 10) for n in range(50)],
        [(n, f"{n / 1000} km") for n in range(50)],
        [(121, "one hundred and twenty-one"), (1984, "nineteen eighty four")],
        [("我有3个苹果", "苹果我有3个"), ("他买了2本书", "2本书是他买的")],
    ],
)
def test_short_phrases_and_numbers_pass_in_silence(read, caplog, rows):
    assert len(read("a.tsv", rows)) == len(read("a.tsv", [row[::-1] for row in rows])) == len(rows)
    assert not caplog.messages


@pytest.mark.parametrize("kind", [SynSub, SynScale, SynOrder, SynLength])
def test_the_synthetic_corpora_pass_in_silence(read, caplog, kind):
    examples = generate(kind(train=30, valid=1, test=1))[1]["train"]
    assert len(read("a.tsv", [example[:2] for example in examples])) == 150
    assert not caplog.messages


def test_rows_are_kept_by_a_columns_value(read, caplog):
    assert read("a.csv", QUORA, keep="Is Duplicate=1") == [("a b", "c d"), ("i j", "k l")]
    assert read.dropped == {"not Is Duplicate=1": 1, "empty row": 1}
    assert read("a.csv", QUORA, keep=["is_duplicate=true", "id>=1"]) == [("i j", "k l")]
    assert read("a.csv", QUORA, keep=["is_duplicate=1.0", "id<=0"]) == [("a b", "c d")]
    records = [{"source": "a", "target": ["b", "c"], "same": same} for same in (True, False, None)]
    assert read("a.json", json.dumps(records), keep="same=1") == [("a", "b"), ("a", "c")]
    assert not caplog.messages


def with_column(name, values):
    return [("source", "target", name), *((*PAIR, value) for value in values)]


@pytest.mark.parametrize(
    ("name", "values", "keep"),
    [
        ("is_duplicate", [1] * 10_001 + [0], "is_duplicate=1"),
        ("is_duplicate", [0, 0], "is_duplicate=1"),
        ("same", [1, "n/a", 0, "#REF!", -1], "same=1"),
        ("ok", ["TRUE", "", "FALSE"], "ok=1"),
        ("ok", ["Y", "N"], "ok=1"),
        ("gold_label", ["entailment", "contradiction"], "gold_label=VALUE"),
        ("kind", ["paraphrase", "not paraphrase"], "kind=VALUE"),
    ],
)
def test_an_unused_column_of_yes_and_no_stops_the_reading(read, name, values, keep):
    with pytest.raises(DpageError, match=f"which rows .* --keep '{keep}', or .*--no-check-columns"):
        read("a.tsv", with_column(name, values))
    assert len(read("a.tsv", with_column(name, values), check_columns=False)) == len(values)


def test_only_a_condition_on_the_verdict_answers_which_rows_are_meant(read):
    rows = [{"source": "a", "target": "b", "label": x, "short": y} for x in (0, 1) for y in (0, 1)]
    assert len(read("a.json", json.dumps(rows), keep="label=1")) == 2
    with pytest.raises(DpageError, match="the column 'label' holds '0', '1'"):
        read("a.json", json.dumps(rows), keep="short=1")


@pytest.mark.parametrize(
    ("name", "values", "remedy"),
    [
        ("score", [0.4, 5], "--keep 'score>=NUMBER'"),
        ("label", ["lost", "found"], "--keep 'label=VALUE'"),
        ("deleted", [0, 0], "--keep 'deleted=1'"),
        ("is_duplicate", [1, 1], None),
        ("id", [0, 1], None),
        ("page", [0, 1, 2], None),
    ],
)
def test_a_column_that_may_grade_the_pairs_gets_a_warning(read, caplog, name, values, remedy):
    read("a.tsv", with_column(name, values))
    assert [message[message.index("--keep") :] for message in caplog.messages] == (
        [remedy] if remedy else []
    )


@pytest.mark.parametrize(
    ("content", "keep", "message"),
    [
        (QUORA, "duplicate=1", r"line 2: no column 'duplicate' .* \['id', 'is_duplicate'\]"),
        (QUORA, "is_duplicate=2", "no row has is_duplicate=2; 'is_duplicate' holds '0', '1'"),
        ("a,b\n", "ok=1", "line 1: no column 'ok' .* no named column"),
        ('source,target,score\na,b,"4,5"\n', "score>=4", "line 2: .* holds '4,5'"),
    ],
)
def test_a_condition_that_cannot_hold_is_explained(read, content, keep, message):
    with pytest.raises(DpageError, match=f"a.csv.*{message}"):
        read("a.csv", content, keep=keep)


@pytest.mark.parametrize("keep", ["ok", "=1", "ok!=0", "ok==1", "score>4", "score>=high", {"a": 1}])
def test_a_malformed_condition_is_refused_at_once(keep):
    with pytest.raises(DpageError, match="keep: must be COLUMN=VALUE"):
        checked(PairFile, {"path": "none.csv", "keep": keep}, "none.csv")


def test_a_corpus_in_params_takes_the_options_and_warns_of_too_few_pairs(write, tmp_path, caplog):
    split(tmp_path / "out", kind="file", path=str(write("a.csv", QUORA)), keep="is_duplicate=0")
    assert (tmp_path / "out" / "train.tsv").read_text() == "e f\tg h\n"
    assert "only 1 pair to train on" in caplog.text


def test_score_takes_the_options(write):
    outputs = write("out.jsonl", '{"source": "7", "paraphrases": ["w x y z"]}')
    references = write("a.csv", "source,target,ok\n7,a b c d,1\n7,w x y z,0\n")
    command = ["score", str(outputs), f"--references={references}"]
    assert "which rows" in str(CliRunner().invoke(app, command).exception)
    for value, bleu in (0, 1), (1, 0):
        done = CliRunner().invoke(app, [*command, "--no-check-columns", f"--keep=ok={value}"])
        assert json.loads(done.stdout)["bleu"] == pytest.approx([bleu])


def test_train_takes_the_options_and_warns_of_too_few_pairs(write, tmp_path, caplog):
    pairs = write("a.csv", "source,target,ok\n7,a b c d,1\n8,w x y z,0\n")
    options = ["--no-check-columns", "--keep=ok=1", "--set=epochs=1", "--set=hidden=8"]
    done = CliRunner().invoke(app, ["train", str(pairs), f"--out={tmp_path / 'm'}", *options])
    assert done.exit_code == 0
    assert "only 1 pair to train on" in caplog.text and "dpage paraphrase english" in caplog.text
