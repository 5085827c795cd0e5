"""The study's stages on tiny inputs, against stored results, to catch a revision left unraised.

It covers the stages of `paper/` that make numbers, as far as these inputs show a change. It does
not cover downloads, figures, the page, or the experiments on pretrained models: when you edit one
of those, raise its revision yourself.

After raising a revision, or adding a setting, store the new results with

    PYTHONPATH=tests/plugins python tests/unit/experiments/test_revisions.py
"""

import csv
import hashlib
import json
import re
import tempfile
from contextlib import chdir
from pathlib import Path
from pkgutil import resolve_name
from typing import get_args

import pytest

from dpage.config.settings import PLUS, Decoding, Training
from dpage.experiments.catalogue import STAGES
from dpage.experiments.jobs import with_jobs_as
from dpage.experiments.paper.corpora.settings import Real, Synthetic
from dpage.experiments.plan import load_plan
from dpage.files import write_json

ROOT = Path(__file__).parents[3]
STORED, MODEL = ROOT / "tests/stored/stages.json", ROOT / "tests/stored/format-2"
PAIRS = ROOT / "tests/stored/pairs.tsv"
TOLERANCE = 2e-3  # of a training: sums of float32 differ by processor in the sixth digit


def run(stage, name="out", **arguments):
    out = Path(stage, name)
    out.mkdir(parents=True)
    resolve_name(f"dpage.experiments.{STAGES[stage].function}")(out, **arguments)
    return out


def read(path):
    return json.loads(path.read_bytes())


def digest(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()[:12]


def pairs():
    """A prepared folder that no stage has made, so that each stage's result is its own."""
    lines = PAIRS.read_text().splitlines(keepends=True)
    Path("pairs").mkdir(exist_ok=True)
    for name, part in {"train": lines[:44], "valid": lines[44:52], "test": lines[52:]}.items():
        Path("pairs", f"{name}.tsv").write_text("".join(part))
        Path("pairs", f"{name}.labels").write_text("0\n1\n" * (len(part) // 2))
    return Path("pairs")


def outputs(name, data, decoders, best):
    """Each source with some words cut and moved, in place of a model's outputs."""
    sources = dict.fromkeys(
        line.split("\t")[0] for line in Path(data, "test.tsv").read_text().splitlines()
    )
    Path(name).mkdir(parents=True)
    with Path(name, "outputs.jsonl").open("w") as file:
        for words in map(str.split, sources):
            lists = [
                [" ".join(words[d + r :] + words[:d]) for r in range(best)] for d in range(decoders)
            ]
            print(json.dumps({"lists": lists, "flagged": 0}), file=file)
    return Path(name)


def splits(stage, corpora):
    folders = {corpus["kind"]: run(stage, corpus["kind"], **corpus) for corpus in corpora}
    return {kind: [digest(p) for p in sorted(out.glob("*.tsv"))] for kind, out in folders.items()}


def synthesise():
    sizes, kinds = {"train": 20, "valid": 3, "test": 3}, ("sub", "scale", "order", "length")
    return splits("synthesise", [{"kind": f"syn-{kind}"} | sizes for kind in kinds])


def split_corpus():
    corpora = [{"kind": "toy", "split": "pairs"}, {"kind": "file", "path": str(PAIRS)}]
    return splits("split_corpus", corpora)


def train_model():
    # With no dropout, whose random numbers differ by processor.
    tiny = {"embedding": 8, "hidden": 8, "pattern_size": 2, "dropout": 0, "batch": 16, "epochs": 2}
    fast = {"optimiser": "adam", "learning_rate": 0.02, "schedule": "linear", "tied": True}
    models = {
        "dpage": {},
        "plus": PLUS | fast,
        "vae": {"model": "vae"},
        "seq2seq": {"model": "seq2seq"},
    }
    folders = {n: run("train_model", n, pairs=pairs(), **tiny | own) for n, own in models.items()}
    return {
        name: [epoch["valid_loss"] for epoch in read(out / "history.json")["epochs"]]
        for name, out in folders.items()
    }


def decode():
    searches = {
        "beam": {},
        "distinct": {"distinct": True, "pooled": True},
        "diverse": {"search": "diverse"},
        "contrast": {"contrast": 100},
    }
    found = {}
    for name, search in searches.items():
        out = run("decode", name, decoders=2, best=1, pairs=pairs(), model=MODEL, **search)
        found[name] = [
            json.loads(line)["lists"] for line in (out / "outputs.jsonl").read_text().splitlines()
        ]
    return found


def score():
    folder = outputs("outputs", pairs(), 2, 2)
    lists = {
        "picks": [(0, 0), (1, 0)],
        "rival_picks": [(0, 0), (0, 1)],
        "outputs": folder,
        "rival": folder,
        "alone": folder,
        "alone_picks": [(0, 1), (1, 0)],
    }
    options = {
        "tokenize": "13a",
        "resamples": 20,
        "standard": True,
    }
    return read(run("score", pairs=pairs(), **lists, **options) / "scores.json")["metrics"]


def paired_test():
    folder = outputs("outputs", pairs(), 2, 2)
    systems = {"outputs": folder, "picks": [(0, 0), (1, 0)], "rival_picks": [(0, 0)]}
    return read(run("paired_test", pairs=pairs(), **systems, resamples=20) / "paired.json")


def curve():
    given = {"values": [0.5, 100], "k": 2, "sources": 4, "decoding": {"length_penalty": 0.3}}
    given |= {"tokenize": "13a", "pairs": pairs(), "model": MODEL}
    knobs = ("diversity", "overlap", "contrast")
    return {knob: read(run("curve", knob, knob=knob, **given) / "curve.json") for knob in knobs}


def recover():
    return read(run("recover", pairs=pairs(), model=MODEL) / "scores.json")["metrics"]


def tables():
    """The count and the sum of the numbers in each table of `all`, with stand-ins for models."""
    lists = {"preset": "smoke", "depths": [2], "patterns": [2], "synthetic": ["syn-sub"]}
    plan, folders = load_plan(lists | {"scoring": {"resamples": 5}}, ROOT / "params.yaml"), {}
    for job in plan.jobs_of("all"):
        given = with_jobs_as(lambda one: folders[one.fingerprint], job.arguments)
        if job.stage.trains:
            folder = MODEL
        elif job.stage.name == "decode":
            folder = outputs(job.name, given["pairs"], given["decoders"], given["best"])
        elif job.stage.name == "time_model":
            seconds = read(MODEL / "history.json")["seconds"]
            write_json(
                (folder := Path(job.name)) / "time.json", {"seconds": seconds, "timed_on": ""}
            )
        elif job.stage.name == "gather":
            folder = run("gather", jobs=[], **json.loads(json.dumps(given, default=str)))
        else:
            folder = run(job.stage.name, job.name, **given)
        folders[job.fingerprint] = folder
        if job.stage.name == "tables":
            break
    found = {}
    for path in sorted(folder.glob("tables/*.csv")):
        cells = [cell for row in csv.reader(path.read_text("utf-8").splitlines()) for cell in row]
        numbers = [float(cell) for cell in cells if re.fullmatch(r"-?[\d.]+(e-\d+)?", cell)]
        found[path.stem] = [len(numbers), sum(numbers)]
    return found | {"headline": read(folder / "headline.json")}


def defaults():
    kinds = [Training, Decoding, *get_args(Real), *get_args(Synthetic)]
    return {
        f"{kind.__name__}.{name}": field.get_default(call_default_factory=True)
        for kind in kinds
        for name, field in kind.model_fields.items()
        if not field.is_required()
    }


COVERED = (
    synthesise,
    split_corpus,
    train_model,
    decode,
    score,
    paired_test,
    curve,
    recover,
    tables,
)
RESULTS = {make.__name__: make for make in COVERED}


def flat(value, key=""):
    if not isinstance(value, dict | list):
        return {key: value}
    parts = value.items() if isinstance(value, dict) else enumerate(value)
    return {k: v for name, part in parts for k, v in flat(part, f"{key}/{name}").items()}


@pytest.mark.parametrize("stage", RESULTS)
def test_a_stage_gives_what_its_revision_gave(stage):
    stored = read(STORED)[stage]
    assert stored["revision"] == STAGES[stage].revision, "store the new results: see the top"
    result = flat(json.loads(json.dumps(RESULTS[stage]())))
    tolerance = TOLERANCE if stage == "train_model" else 1e-6
    advice = f"the results of {stage} have changed: raise its revision in paper/stages.py"
    expected = {
        key: pytest.approx(value, rel=tolerance) if isinstance(value, float) else value
        for key, value in flat(stored["result"]).items()
    }
    assert result == expected, advice


def test_no_default_changes_since_fingerprints_leave_defaults_out():
    stored, now = read(STORED)["defaults"], defaults()
    assert now.keys() <= stored.keys(), "store the new settings' defaults: see the top"
    assert {key: now.get(key) for key in stored} == stored, "keep it, or raise the stage's revision"


if __name__ == "__main__":
    stored = {"defaults": defaults()}
    for stage, make in RESULTS.items():
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            stored[stage] = {"revision": STAGES[stage].revision, "result": make()}
    write_json(STORED, stored)
