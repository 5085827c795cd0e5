"""Planning for given splits, outside systems, paired tests and BERTScore."""

import subprocess
import sys
from pathlib import Path

import pytest

from dpage import DpageError
from dpage.experiments.paper.live_curves import LiveCurves
from dpage.experiments.params import overridden_values

THEIRS = {"corpus": "toy", "files": ["a.txt"]}


@pytest.fixture(autouse=True)
def files(empty_folder):
    for name, text in {
        "a.txt": "a\tb\n",
        "b.txt": "a\tb\n",
        "c.txt": "c\td\n",
        "d.txt": "a\tb\n",
    }.items():
        Path(name).write_text(text)


def test_a_given_split_counts_by_its_content_and_its_role(planned, names):
    def split(**paths):
        own = {"kind": "file", "path": "a.txt", **paths}
        return names(planned(corpora=["own"], data={"own": own}), "split_corpus")

    first = split(test_path="b.txt")
    assert first == split(test_path=["d.txt"])
    assert first not in (split(), split(valid_path="b.txt"), split(test_path="c.txt"))


def test_outside_systems_and_bertscore_only_add_jobs(planned, names):
    before = planned()
    paired = [["theirs", "Beam-4"], ["Copy", "theirs"]]
    after = planned(outside={"theirs": THEIRS}, paired=paired, scoring={"bertscore": "encoder"})
    for target, tests in ("all", 2), ("comparison", 3):  # the second has two seeds
        assert len(names(after, "score", target) - names(before, "score", target)) == 1
        assert len(names(after, "paired_test", target)) == tests
        assert any("/theirs-" in name for name in names(after, "bertscore", target))
        assert not names(before, "bertscore", target)


@pytest.mark.parametrize(
    ("edits", "message"),
    [
        ({"outside": {"x": THEIRS | {"corpus": "tyo"}}}, "outside.x.corpus: tyo is not one of"),
        ({"outside": {"x": THEIRS | {"files": ["gone.txt"]}}}, "gone.txt: no such file"),
        ({"outside": {"Beam-4": THEIRS}}, "outside.Beam-4: needs a name of its own"),
        ({"paired": [["Beam-4", "Bean-4"]]}, "paired: Bean-4 is not a system; try Seq2Seq"),
        ({"paired": [["Beam-4", "Copy"]], "scoring": {"resamples": 0}}, "needs scoring.resamples"),
    ],
)
def test_a_slip_is_named(planned, edits, message):
    with pytest.raises(DpageError, match=message):
        planned(**edits).jobs_of("all")


def test_an_outside_system_on_a_corpus_that_is_not_run_gets_a_warning(planned):
    plan = planned(outside={"x": THEIRS | {"corpus": "bible"}})
    assert "outside.x.corpus has no effect" in " ".join(overridden_values(plan.file, plan.preset))


def test_a_resumed_training_has_each_epoch_once_in_its_curve():
    epochs = [{"epoch": n, "train_loss": 9 - n, "valid_loss": 8 - n} for n in (1, 2, 3)]
    job = Path("scratch/models/toy/model")
    LiveCurves(job)(epochs)
    assert not Path("logs").exists()
    Path(".dvc").mkdir()
    LiveCurves(job)(epochs[:1])
    resumed = LiveCurves(job)
    resumed(epochs[:2])
    resumed(epochs)
    curve = Path("logs/training/toy/model/plots/metrics/valid_loss.tsv")
    assert curve.read_text().split() == ["step", "valid_loss", "1", "7", "2", "6", "3", "5"]


@pytest.mark.slow
def test_a_repository_with_no_commit_costs_the_curve_and_not_the_training(caplog):
    subprocess.run(["git", "init", "-q"], check=True)
    subprocess.run([sys.executable, "-m", "dvc", "init", "-q"], check=True)
    LiveCurves(Path("scratch/models/toy/model"))([{"epoch": 1, "train_loss": 2, "valid_loss": 1}])
    assert "no training curves, since DVCLive says: Empty git repo" in caplog.text
