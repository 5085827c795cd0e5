import csv
import json
from pathlib import Path

import pytest

from dpage.experiments.english import corpus, corrections, judge_examples, scoring_steps
from dpage.experiments.english.scores import Outputs, Readings, Rewrite
from dpage.experiments.english.tables import of_prose, with_spans
from dpage.experiments.tables.files import write_tables
from dpage.text.words import wording

FOLDER = Path(__file__).parents[3] / "workflow/english"


@pytest.mark.slow
def test_no_test_text_is_trained_on():
    names = (corpus.TEST, corpus.TEMPTING, corpus.SPANS, corpus.PROSE)
    tried = {row[1] for name in names for row in corpus.rows(FOLDER / name)}
    train, valid = judge_examples.labelled(FOLDER, 75)
    assert len(tried) == 524 and len({example.source for example in valid}) == 75
    assert not tried & {row[0] for row in [*corpus.written(FOLDER), *train, *valid]}
    taught, _ = corrections.preferences(FOLDER, 0)
    assert not set(map(wording, tried)) & {wording(one.source) for one in taught}
    assert not {example.source for example in valid} & {example.source for example in train}


def test_a_row_is_left_out_if_its_source_or_a_rewrite_is_a_test_text(tmp_path):
    for name in corpus.HELD_OUT:
        (tmp_path / name).write_text("kind\ttext\norder\tOpen the door.\n")
    (tmp_path / "written").mkdir()
    rows = [
        "source\trewrite",
        "open the door\tUnlock it.",
        "Unlock it.\tOpen the door!",
        "Go.\tLeave.",
    ]
    (tmp_path / "written/orders.tsv").write_text("\n".join(rows))
    assert corpus.written(tmp_path) == [["Go.", "Leave."]]


def by_key(readings):
    rows = (line.split("\t") for line in readings.splitlines())
    return "key\tanswer\n" + "".join(f"{Rewrite(a, b, '', '').key}\t{c}\n" for a, b, c in rows)


def report(folder, read):
    records = [
        {"source": "a b", "paraphrases": ["x", "y"], "names": ["p", "q"], "alone": ["x", "a b"]},
        {"source": "c d", "paraphrases": [], "names": [], "alone": ["z", "z"]},
    ]
    outputs = {
        "names": ["p", "q"],
        "records": [one | {"kind": "news", "spans": []} for one in records],
    }
    (folder / "outputs.json").write_text(json.dumps(outputs))
    (folder / "read.tsv").write_text(by_key(read))
    (folder / "guessed.tsv").write_text(by_key("a b\tx\tp\na b\ty\tq\n"))
    scoring_steps.report(folder / "english", str(folder), *[folder] * 4, "ready", "a/b")
    tables = ((folder / f"english/{name}.csv").read_text() for name in ("kinds", "patterns"))
    kinds, patterns = (list(csv.DictReader(table.splitlines()))[-1] for table in tables)
    return kinds, patterns, (folder / "english/unread.jsonl").read_text().splitlines()


def test_the_figures_count_what_was_given_and_what_was_read(tmp_path):
    read = "a b\tx\tusable\na b\ty\treversed\na b\ta b\tsame\nc d\tz\tgrammar\n"
    kinds, patterns, unread = report(tmp_path, read)
    assert (kinds["rewrites"], kinds["unanswered"], kinds["usable"]) == ("1.0", "0.5", "0.5")
    assert list(patterns.values())[1:] == ["0.5", "0.5", "1.0", "0.25", "0.5", "0.25"]
    assert not unread
    assert (tmp_path / "english/tempting.csv").read_text().splitlines()[-1] == "all,2,0.5,2,1,0.5"
    caption = (tmp_path / "english/kinds.md").read_text()
    assert "The model is a/b" in caption and "Of 2 rewrites, 50.0% are" in caption
    assert "label{tab:ready-kinds}" in (tmp_path / "english/kinds.tex").read_text()


def test_rewrites_that_are_read_only_in_part_give_no_figure(tmp_path):
    kinds, _, unread = report(tmp_path, "a b\tx\tusable\n")
    assert kinds["usable"] == "" and len(unread) == 3


def last_row(table, folder):
    write_tables({"t": table}, folder)
    return list(csv.reader((folder / "t.csv").read_text().splitlines()))[-1]


def test_a_lost_or_doubled_span_is_counted(tmp_path):
    given = {"paraphrases": ["Send $5.", "Send 5.", "$5 or $5.", "Give $5."], "names": [*"pqrs"]}
    shared = {"kind": "amount", "source": "Pay $5.", "spans": ["$5"]}
    records = [shared | given, shared | {"paraphrases": [], "names": []}]
    table = with_spans(Outputs([*"pqrs"], records), Readings({}, {}))
    assert last_row(table, tmp_path)[2:4] == ["0.5", "0.5"]


def test_a_version_that_is_not_given_changes_no_sentence(tmp_path):
    record = {"kind": "story", "source": "It rained. We left.", "names": ["p"]}
    table = of_prose(Outputs(["p", "q"], [record | {"paraphrases": ["It poured. We left."]}]))
    assert last_row(table, tmp_path)[-1] == "0.25"
