import gzip
import json
import os
import shutil
import signal
import subprocess
import sys
import time

import pytest
from typer.testing import CliRunner

from dpage import DpageError
from dpage.cli import app
from dpage.describe import held_out_summary


def call(*arguments, text=None):
    """In this process, which is quick; the tests of how a process ends use a real one."""
    result = CliRunner().invoke(app, [*map(str, arguments)], input=text, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def test_train_ends_with_held_out_scores_and_examples(tmp_path, pair_file):
    rows = [line.split("\t") for line in pair_file.read_text().splitlines()]
    table = "id;New;Old\r\n" + "".join(f'7;"{new}";"{old} é"\r\n' for old, new in rows)
    (tmp_path / "sheet.csv").write_bytes(table.encode("cp1252"))
    options = ["--source-column=old", "--target-column=new", "--encoding=cp1252"]
    options += ["--patterns=3", "--set=hidden=8", "--set=epochs=1", "--set=shortlist=null"]
    printed = call("train", tmp_path / "sheet.csv", "--out", tmp_path / "m", *options)
    assert "held-out sources" in printed and "copy the source" in printed
    assert printed.count(". é\n  1  ") == printed.count("\n  3  ") == 3


def test_jsonl_has_one_record_for_each_line_in_order(trained):
    lines = ["hi", "", "null", "a\u2028b\x85c\fd", "<unk> </s>", "bye"]
    printed = call("paraphrase", trained, "--format=jsonl", "--scores", text="\n".join(lines))
    records = [json.loads(line) for line in printed.splitlines()]
    assert [record["source"] for record in records] == lines
    assert records[1]["paraphrases"] == ["", ""]
    assert all(score < 0 for score in records[0]["scores"])


def test_the_default_is_readable_and_numbered_by_pattern(trained):
    source, output = call(
        "paraphrase", trained, "--patterns=2", text="Bo bought 12 cups."
    ).splitlines()
    assert source == "Bo bought 12 cups."
    assert output in ("  2  Bo purchased 12 cups.", "  2  The 12 cups went to Bo!")


def test_paraphrases_can_be_scored(trained, tmp_path):
    pairs = trained.with_name("model.dpage-texts") / "test.tsv"
    held_out = [line.split("\t")[0] for line in pairs.read_text().splitlines()]
    outputs = call("paraphrase", trained, "--format=jsonl", text="\n".join(held_out))
    (tmp_path / "out.jsonl").write_text(outputs)
    scores = json.loads(call("score", tmp_path / "out.jsonl", "--references", pairs))
    assert scores["bleu"] == pytest.approx([1, 1], abs=0.01)
    assert {"sari", "distinct_1", "distinct_2", "jd"} < set(scores)


def test_inspect_tells_the_patterns_apart(trained):
    patterns = map(json.loads, call("inspect", trained, "--format=jsonl").splitlines())
    same, longer = sorted(patterns, key=lambda facts: facts["length_change"])
    assert [same["length_change"], longer["length_change"]] == pytest.approx([0, 2], abs=0.1)
    assert "purchased" in same["favoured_words"] and "went" in longer["favoured_words"]
    assert "50% of the training pairs, length +2.0 words" in call("inspect", trained)


def test_init_never_overwrites(tmp_path):
    assert "snakemake all" in call("init", tmp_path)
    (tmp_path / "params.yaml").write_text("mine")
    call("init", tmp_path)
    (tmp_path / "Snakefile").write_text("mine")
    with pytest.raises(DpageError, match=r"Snakefile: exists and differs"):
        call("init", tmp_path)
    assert {(tmp_path / name).read_text() for name in ("params.yaml", "Snakefile")} == {"mine"}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("empty.tsv", b"", "empty.tsv"),
        ("binary.tsv", bytes(range(256)), "binary.tsv, line 1: .*binary"),
        ("long.tsv", b"a\tb\n" + b"x" * 200_000, "long.tsv, line 2: longer than the limit"),
        ("cut.tsv.gz", gzip.compress(b"a\tb\n" * 1000)[:-12], "cut.tsv.gz.*cut-off"),
    ],
    ids=["empty", "binary", "long", "cut"],
)
def test_a_bad_file_leaves_no_folder_behind(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(DpageError, match=message):
        call("train", tmp_path / name, "--out", tmp_path / "model")
    assert not (tmp_path / "model").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["train", "none.tsv", "--out=m", "--patterns=65"], "patterns: .* 64, not 65"),
        (["train", "none.tsv", "--out=m", "--set=epoch=1"], "did you mean epochs"),
        (["train", "none.tsv", "--out=m", "--set=epochs"], "KEY=VALUE"),
        (["paraphrase", "m", "--beam=1000"], "beam: .* 256"),
        (["paraphrase", "m", "--min-meaning=2"], "min_meaning: .* 1"),
    ],
)
def test_a_wrong_option_is_refused_before_any_file_is_read(arguments, message):
    with pytest.raises(DpageError, match=message):
        call(*arguments)


def test_a_fault_is_one_line_and_no_traceback(cli, tmp_path):
    done = cli("score", tmp_path / "none.jsonl", "--references", "none.tsv")
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr == f"dpage: {tmp_path / 'none.jsonl'}: no such file\n"


@pytest.mark.parametrize("sink", ["closed pipe", "full disk"])
def test_an_output_that_cannot_be_written_ends_in_one_line(trained, sink):
    if sink == "closed pipe":
        reader, output = os.pipe()
        os.close(reader)
    else:
        output = os.open("/dev/full", os.O_WRONLY)
    command = [sys.executable, "-m", "dpage", "paraphrase", trained]
    done = subprocess.run(command, input=b"hi\n", stdout=output, stderr=subprocess.PIPE)
    os.close(output)
    cause = "Broken pipe" if sink == "closed pipe" else "No space left on device"
    assert (done.returncode, done.stderr.decode()) == (1, f"dpage: writing: {cause}\n")


def test_ctrl_c_ends_in_one_line(pair_file, tmp_path):
    command = [sys.executable, "-m", "dpage", "train", pair_file, "--out", tmp_path]
    checkpoint = tmp_path / "dpage-training" / "checkpoint.safetensors"
    with subprocess.Popen([*command, "--set=checkpoint_seconds=0"], stderr=subprocess.PIPE) as run:
        while not checkpoint.exists():
            assert run.poll() is None
            time.sleep(0.01)
        run.send_signal(signal.SIGINT)
        said = run.stderr.read().decode()
    assert run.returncode == 130
    assert said.splitlines()[-1].startswith("dpage: interrupted") and "Traceback" not in said
    assert checkpoint.exists()


@pytest.mark.parametrize(
    ("modules", "unwanted"),
    [
        (
            "dpage.cli, dpage.metrics, dpage.experiments.workflow",
            "torch",
        ),
        ("dpage.describe, dpage.training.from_file", "pandas matplotlib pooch snakemake dvc"),
    ],
)
def test_imports_run_one_way(modules, unwanted):
    code = f"import sys, {modules}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not set(unwanted.split()) & set(loaded)


def test_an_over_long_held_out_source_is_left_out_of_the_scores(trained, tmp_path, caplog):
    folder = shutil.copytree(trained, tmp_path / "model")
    (texts := tmp_path / "model.dpage-texts").mkdir()
    (texts / "test.tsv").write_text("x " * 2000 + "\ty\nBo bought 12 cups.\tz\n")
    assert held_out_summary(folder).startswith("On 1 held-out")
    assert "left out 1 sources" in caplog.text
