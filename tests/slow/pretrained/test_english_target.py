"""The target `english` from end to end, on tiny bases, with every training stopped once."""

import json
import zipfile
from contextlib import chdir, suppress
from pathlib import Path

from planned_jobs import make

from dpage.experiments.plan import load_plan
from dpage.training.learner import Learner

PARAMS = Path(__file__).parents[3] / "params.yaml"
CLAUSES = [(who, what) for who in ("we", "you", "they") for what in ("cups", "maps", "red cups")]
MARKS = "source\tpattern\trewrite\tlabel\n" + "".join(
    f"{who} bought {what}\t1\t{who} got {what}\tusable\n"
    f"{who} bought {what}\t1\t{who} got old {what}\tmeaning\n"
    for who, what in CLAUSES
)
TEXTS = "kind\ttext\nnews\twe bought old maps\n"
FILES = {
    "written/all.tsv": "source\ta\tb\n"
    + "".join(f"{a} bought {b}\t{a} got {b}\t{b} were bought by {a}\n" for a, b in CLAUSES),
    "labelled.tsv": "source\trewrite\tlabel\nwe got cups\twe bought cups\tusable\n",
    "corrections.tsv": MARKS,
    **dict.fromkeys(["development.tsv", "test.tsv", "tempting.tsv", "prose.tsv"], TEXTS),
    "spans.tsv": "kind\ttext\tspans\nid\twe bought AB-12\tAB-12\n",
    **dict.fromkeys(["read.tsv", "guessed.tsv"], "key\tanswer\n"),
}


def planned(base, judge):
    Path("texts/written").mkdir(parents=True)
    for name, content in FILES.items():
        Path("texts", name).write_text(content)
    with zipfile.ZipFile("fra.zip", "w") as archive:
        archive.writestr("fra.txt", "Nobody was at home then.\ta\nThere was no one in then.\ta\n")
    rounds = {"epochs": 3, "bf16": False, "checkpoint_seconds": 0}
    section = {"folder": "texts", "valid": 1, "spoilt": 4, "corrections": rounds}
    section |= {"model": rounds | {"base": base}, "judge": rounds | {"base": str(judge)}}
    section["tatoeba"] = [{"url": "https://example.org/fra.zip", "path": "fra.zip"}]
    return lambda: load_plan({"preset": "quick", "device": "cpu", "english": section}, PARAMS)


def weights():
    return sorted(path.read_bytes() for path in Path("jobs").rglob("weights.safetensors"))


def test_it_resumes_each_training_and_ends_as_an_unbroken_run_does(
    tiny_bart, tiny_deberta, tmp_path_factory, monkeypatch
):
    monkeypatch.setenv("MKL_NUM_THREADS", "1")  # a job sets it
    with chdir(tmp_path_factory.mktemp("unbroken")):
        make(planned(tiny_bart, tiny_deberta)(), "english")
        unbroken = weights()

    update, steps = Learner.update, []

    def stop_once(learner, rows, step, *more):
        steps.append(step)
        if steps[-2:] == [1, 2]:
            raise KeyboardInterrupt
        return update(learner, rows, step, *more)

    monkeypatch.chdir(tmp_path_factory.mktemp("stopped"))
    monkeypatch.setattr(Learner, "update", stop_once)
    plan = planned(tiny_bart, tiny_deberta)
    for _ in range(4):
        with suppress(KeyboardInterrupt):
            make(plan(), "english")
    assert len(unbroken) == 3 and weights() == unbroken  # two rounds and the judge
    assert steps.count(0) == 3 and steps.count(2) == 6
    unread = Path("results/quick/english/unread.jsonl").read_text().splitlines()
    assert json.loads(unread[0])["source"].startswith("we bought")
