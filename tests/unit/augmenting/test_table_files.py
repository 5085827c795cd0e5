import csv
import gzip
import io
import json
import sqlite3
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scripted import scripted

from dpage.augmenting import augmenter, files
from dpage.augmenting.augmenter import Augmenter
from dpage.augmenting.files import FileAugmentation
from dpage.augmenting.progress import open_progress
from dpage.errors import DpageError

NEW = "dpage_row,dpage_pattern"


def augmented(folder, name, content, model=None, restart=False, patterns=(1,), **options):
    table, out = folder / name, folder / f"out-{name}"
    table.write_bytes(content if isinstance(content, bytes) else content.encode())
    job = FileAugmentation(table, out, "text", **options)
    job.run(Augmenter(model or scripted(), patterns=patterns), "scripted", restart)
    return out.read_bytes()


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("t.csv", "id,text\n007,NA", f"id,text,{NEW}\n007,NA,1,0\n007,NA one,1,1\n"),
        ("t.csv", "A,,B\nid,text,y\n1,x,2", f"A,,B\nid,text,y,{NEW}\n1,x,2,1,0\n1,x one,2,1,1\n"),
        ("t.csv", "text\n", f"text,{NEW}\n"),
        (
            "t.csv",
            '\ufeffText;note\r\nred, dark;" x\r\ny"\r\n',
            '\ufeffText;note;dpage_row;dpage_pattern\r\nred, dark;" x\r\ny";1;0\r\n'
            'red, dark one;" x\r\ny";1;1\r\n',
        ),
        (
            "t.csv",
            "My data\n\ntext,id\n\n,\ntext,id\nred\n,5,,\n",
            f"My data\n\ntext,id,{NEW}\n\n,,,\ntext,id,{NEW}\nred,,1,0\nred one,,1,1\n,5,2,0\n",
        ),
        ("t.csv", 'id, text\n1, "x, y"\n', f'id, text,{NEW}\n1, "x, y",1,0\n1, "x, y one",1,1\n'),
        ("t.csv", "id|text\n1|x", "id|text|dpage_row|dpage_pattern\n1|x|1|0\n1|x one|1|1\n"),
        (
            "t.csv",
            '"a", "b", c, text\n"007","",  two spaces,"x"\n',
            f'"a", "b", c, text,{NEW}\n"007","",  two spaces,"x",1,0\n'
            '"007","",  two spaces,"x one",1,1\n',
        ),
        (
            "t.tsv",
            'text\tnote\n"red" hat\t"x\n',
            'text\tnote\tdpage_row\tdpage_pattern\n"red" hat\t"x\t1\t0\n"red" hat one\t"x\t1\t1\n',
        ),
        (
            "t.jsonl",
            '{"m":{"text":"x"},"text" : "é","p":1.50}\n\n{}\n{"text":null}',
            '{"m":{"text":"x"},"text" : "é","p":1.50, "dpage_row": 1, "dpage_pattern": 0}\n'
            '{"m":{"text":"x"},"text" : "é one","p":1.50, "dpage_row": 1, "dpage_pattern": 1}\n\n'
            '{"dpage_row": 2, "dpage_pattern": 0}\n'
            '{"text":null, "dpage_row": 3, "dpage_pattern": 0}\n',
        ),
    ],
)
def test_a_table_is_written_as_it_was_saved(tmp_path, name, content, expected):
    assert augmented(tmp_path, name, content).decode() == expected
    assert {path.name for path in tmp_path.iterdir()} == {name, f"out-{name}"}


@pytest.mark.parametrize("title", ["Text;;", "text", "Text;;\n;;", "Column;text;", ";Text;"])
def test_a_title_that_is_the_columns_name_is_not_the_header(tmp_path, title):
    out = augmented(tmp_path, "t.csv", f"{title}\nid;text;label\nab;red;x\n").decode()
    assert out.startswith(f"{title}\nid;text;label;dpage_row;") and "ab;red one;x;1;1" in out


@settings(max_examples=20)
@given(st.lists(st.text('x,;"{}: \\\t\r\n\u2028é', max_size=6), min_size=2, max_size=2))
def test_any_cell_comes_back_whole(cells):
    # A rewrite that repeats itself, or leaves a quotation open, is left out.
    note, text = cells[0], "".join(dict.fromkeys(cells[1])).replace('"', '""')
    model, expected = scripted({"red": [f"w{text}y"] * 3}), [[note, "red"], [note, f"w{text}y"]]
    csv.writer(table := io.StringIO()).writerows([["note", "text"], [note, "red"]])
    line = json.dumps({"note": note, "text": "red"}, ensure_ascii=False)
    with tempfile.TemporaryDirectory() as folder:
        as_csv = augmented(Path(folder), "t.csv", table.getvalue(), model).decode()
        as_json = augmented(Path(folder), "t.jsonl", line, model).splitlines()
    assert [row[:2] for row in csv.reader(io.StringIO(as_csv, newline=""))][1:] == expected
    assert [list(json.loads(line).values())[:2] for line in as_json] == expected


raw_cell = st.sampled_from(['"007"', '""', "  two ", ' "a,""b""\r\nc"', "", "NA", '5" x', "\u2028"])


@settings(max_examples=20)
@given(st.lists(raw_cell, min_size=2, max_size=2), st.sampled_from(",;|\t"))
def test_the_users_cells_keep_their_bytes(cells, delimiter):
    def line(*cells):
        return delimiter.join(cells) + "\r\n"

    content = line("a", "text", "b") + line(cells[0], "red", cells[1])
    with tempfile.TemporaryDirectory() as folder:
        out = augmented(Path(folder), "t.csv", content).decode()
    assert out.endswith(
        line(cells[0], "red", cells[1], "1", "0") + line(cells[0], "red one", cells[1], "1", "1")
    )


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("row", [['say "hi"', "1"], ["x\ny", "1"], ["x", "1\n2"], ["x\ty", "1"]])
def test_tsv_from_a_spreadsheet_keeps_its_quoting(tmp_path, row, quoting):
    table = io.StringIO()
    csv.writer(table, delimiter="\t", quoting=quoting).writerows([["text", "id"], row])
    out = augmented(tmp_path, "t.tsv", table.getvalue(), scripted({row[0]: ['"new"\tone']}))
    rows = list(csv.reader(io.StringIO(out.decode(), newline=""), delimiter="\t"))
    new = "x one\ny one" if "\n" in row[0] else '"new"\tone'  # each line is rewritten alone
    assert rows[1:] == [[*row, "1", "0"], [new, row[1], "1", "1"]]


def test_a_rewrite_that_the_file_cannot_hold_is_dropped(tmp_path):
    model = scripted({"café": ["x\ty", "喫茶", "thé"]})
    content = gzip.compress("text\ncafé\n".encode("cp1252"))
    out = augmented(tmp_path, "t.tsv.gz", content, model, patterns=None, encoding="cp1252")
    assert gzip.decompress(out).decode("cp1252").splitlines()[1:] == ["café\t1\t0", "thé\t1\t3"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.csv", "text,y\nlost card,1\nsend money,2\n"),
        ("t.jsonl", '{"text": "lost card", "y": 1}\n{"text": "send money", "y": [2, 3]}\n'),
    ],
)
def test_a_label_column_is_read(tmp_path, name, content):
    model = scripted({"lost card": ["sending money", "card gone", "card gone"]})
    out = augmented(tmp_path, name, content, model, patterns=None, label="y")
    assert b"card gone" in out and b"sending" not in out


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.csv", "", "no header"),
        ("t.csv", "id;body\n1;text\n", r"line 1: no column 'text' among \['id', 'body'\]"),
        ("t.csv", "text,text\n", "2 columns are named"),
        ("t.csv", "text,dpage_row\n", "'dpage_row' already"),
        ("t.csv", "text,id\nx,1\ny,z,2\n", "line 3: 3 cells"),
        ("t.csv", 'text,id\nx,1\n"y,2\nz,3\n', "line 3: broken CSV quoting"),
        ("t.tsv", 'text\nx\n"one\nor two rows"\n', "line 3: a quote opens"),
        ("t.tsv", 'text\ty\n"a ""b"""\t0\n"c\t1\nd\t2\ne"\t3\n', "line 3: a quote opens"),
        ("t.tsv", 'text\ty\tz\n"c\t1\nd\t2\ne"\t3\n', "line 2: a quote opens"),
        ("t.tsv", "text,id\n", "need the extension .csv"),
        ("t.jsonl", '{"body": "x"}\n', r"line 1: no column 'text' among \['body'\]"),
        ("t.jsonl", '{"text": "x"}\n{"text": \n', "line 2: not one JSON object"),
        ("t.jsonl", '{"text": ["x"]}\n', "line 1: 'text' must be a text"),
        ("t.json", '[{"text": "x"}]\n', "line 1: .*an array"),
    ],
)
def test_a_bad_table_is_refused_before_any_work(tmp_path, name, content, message):
    model = scripted()
    with pytest.raises(DpageError, match=message):
        augmented(tmp_path, name, content, model)
    assert not model.model.asked
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_the_output_is_never_the_table_or_another_format(tmp_path):
    table = tmp_path / "t.csv"
    table.write_text("text\nred\n")
    (tmp_path / "soft.csv").symlink_to(table)
    (tmp_path / "hard.csv").hardlink_to(table)
    for name in "t.csv", "soft.csv", "hard.csv", "missing/../t.csv":
        with pytest.raises(DpageError, match="the table itself"):
            FileAugmentation(table, tmp_path / name, "text")
    with pytest.raises(DpageError, match=r"name it \.csv"):
        FileAugmentation(table, tmp_path / "out.jsonl", "text")


SIX = "text\nred\nblue\ngreen\npink\ngrey\nred\n"


def doing(action, at):
    """A model that calls `action` when it comes to the text `at`."""
    model = scripted()
    outputs = model.model.outputs
    model.model.outputs = lambda text: (text == at and action(), outputs(text))[1]
    return model


@pytest.fixture
def stopped(tmp_path, monkeypatch):
    """A folder with an old output, and a run that was interrupted after four rows."""

    def interrupt():
        raise KeyboardInterrupt

    monkeypatch.setattr(augmenter, "BATCH", 2)
    monkeypatch.setattr(files, "SAVE_EVERY", 0)
    old = augmented(tmp_path, "t.csv", "text\nold\n")
    with pytest.raises(KeyboardInterrupt):
        augmented(tmp_path, "t.csv", SIX, doing(interrupt, at="grey"))
    assert (tmp_path / "out-t.csv").read_bytes() == old
    return tmp_path


def test_a_resumed_run_does_only_the_rest_and_ends_as_an_unbroken_one(stopped):
    model = scripted()
    assert augmented(stopped, "t.csv", SIX, model) == augmented(stopped, "unbroken.csv", SIX)
    assert set(model.model.asked) == {"grey", "red"}


def test_a_run_that_differs_resumes_nothing(stopped):
    with pytest.raises(DpageError, match=r"after 4 rows .*patterns \[1\] -> \[2\]"):
        augmented(stopped, "t.csv", SIX, patterns=[2])
    with pytest.raises(DpageError, match=r"\(table "):
        augmented(stopped, "t.csv", SIX + "teal\n")
    assert augmented(stopped, "t.csv", SIX, restart=True, patterns=[2]) == augmented(
        stopped, "unbroken.csv", SIX, patterns=[2]
    )


def test_two_runs_cannot_write_one_output(stopped):
    with (
        open_progress(stopped / ".out-t.csv.progress"),
        pytest.raises(DpageError, match="another process"),
    ):
        augmented(stopped, "t.csv", SIX)


def test_a_table_that_changes_during_the_run_gives_no_output(tmp_path):
    model = doing(lambda: (tmp_path / "t.csv").write_text("text\nteal\n"), at="red")
    with pytest.raises(DpageError, match="changed during the run"):
        augmented(tmp_path, "t.csv", SIX, model)
    assert not (tmp_path / "out-t.csv").exists()


def test_only_an_unedited_output_of_augment_is_replaced_unasked(tmp_path):
    out, model = tmp_path / "out-t.csv", scripted()
    augmented(tmp_path, "t.csv", "text\nred\n")
    assert b"blue" in augmented(tmp_path, "t.csv", "text\nblue\n")
    (tmp_path / "out-copy.csv").write_bytes(out.read_bytes())
    out.write_bytes(edited := out.read_bytes().replace(b"one", b"two"))
    for name in "t.csv", "copy.csv":
        with pytest.raises(DpageError, match=f"out-{name}: .*add --overwrite"):
            augmented(tmp_path, name, SIX, model)
    assert out.read_bytes() == edited and not model.model.asked
    assert b"pink" in augmented(tmp_path, "t.csv", SIX, overwrite=True)


def test_a_file_that_appears_during_the_run_is_not_replaced_and_no_work_is_lost(tmp_path):
    out, model = tmp_path / "out-t.csv", scripted()
    with pytest.raises(DpageError, match="add --overwrite"):
        augmented(tmp_path, "t.csv", SIX, doing(lambda: out.write_text("mine"), at="red"))
    assert out.read_text() == "mine"
    assert b"pink one" in augmented(tmp_path, "t.csv", SIX, model, overwrite=True)
    assert not model.model.asked


@pytest.mark.parametrize("mode", [0o600, 0o444, 0o664])
def test_a_replaced_file_keeps_its_mode(tmp_path, mode):
    (out := tmp_path / "out-t.csv").touch()
    out.chmod(mode)
    augmented(tmp_path, "t.csv", SIX, overwrite=True)
    assert out.stat().st_mode & 0o777 == mode


def test_saved_progress_is_private(stopped):
    assert (stopped / ".out-t.csv.progress").stat().st_mode & 0o077 == 0


def test_the_progress_file_is_closed_before_it_is_deleted_as_windows_needs(tmp_path, monkeypatch):
    unlink = Path.unlink

    def unlink_if_closed(path, **options):
        with pytest.raises(sqlite3.ProgrammingError, match="closed"):
            progress.state()
        unlink(path, **options)

    monkeypatch.setattr(Path, "unlink", unlink_if_closed)
    with open_progress(tmp_path / "progress") as progress:
        progress.save({"done": 1})
    assert not list(tmp_path.iterdir())
