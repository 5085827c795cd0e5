import csv
import json
from pathlib import Path

from dpage.english import corpus, judge_examples
from dpage.study.stages import english_report

FOLDER = Path(__file__).parents[3] / "workflow/english"


def test_no_test_text_is_trained_on():
    tried = {text for _, text in corpus.rows(FOLDER / "test.tsv")}
    train, valid = judge_examples.labelled(FOLDER, 75)
    assert len(tried) == 200 and len({example.source for example in valid}) == 75
    assert not tried & {row[0] for row in [*corpus.written(FOLDER), *train, *valid]}
    assert not {example.source for example in valid} & {example.source for example in train}


def report(folder, read):
    records = [
        {"source": "a b", "paraphrases": ["x", "y"], "names": ["p", "q"], "alone": ["x", "a b"]},
        {"source": "c d", "paraphrases": [], "names": [], "alone": ["z", "z"]},
    ]
    outputs = {"names": ["p", "q"], "records": [one | {"kind": "news"} for one in records]}
    (folder / "outputs.json").write_text(json.dumps(outputs))
    (folder / "read.tsv").write_text("source\trewrite\tlabel\n" + read)
    (folder / "guessed.tsv").write_text("source\trewrite\tpattern\na b\tx\tp\na b\ty\tq\n")
    english_report.run(folder, str(folder), str(folder))
    tables = ((folder / f"english/{name}.csv").read_text() for name in ("kinds", "patterns"))
    kinds, patterns = (list(csv.DictReader(table.splitlines()))[-1] for table in tables)
    return kinds, patterns, (folder / "english/unread.jsonl").read_text().splitlines()


def test_the_figures_count_what_was_given_and_what_was_read(tmp_path):
    read = "a b\tx\tusable\na b\ty\tmeaning\na b\ta b\tsame\nc d\tz\tgrammar\n"
    kinds, patterns, unread = report(tmp_path, read)
    assert (kinds["rewrites"], kinds["unanswered"], kinds["usable"]) == ("1.0", "0.5", "0.5")
    assert list(patterns.values())[1:] == ["0.5", "0.5", "1.0", "0.25", "0.5", "0.25"]
    assert not unread


def test_a_sample_that_is_read_only_in_part_gives_no_figure(tmp_path):
    kinds, _, unread = report(tmp_path, "a b\tx\tusable\n")
    assert kinds["usable"] == "" and len(unread) == 3
