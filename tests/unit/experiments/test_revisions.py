"""Each stage on a tiny input, against a stored result: an edit that changes one must say so.

After raising a stage's revision, or adding a stage or a setting, store the new results with

    PYTHONPATH=tests/plugins python tests/unit/study/test_revisions.py
"""

import csv
import hashlib
import json
import re
import shutil
import tempfile
from contextlib import chdir
from dataclasses import asdict
from importlib import import_module
from pathlib import Path
from typing import get_args
from unittest.mock import patch

import intents
import pytest
from scripted import scripted

from dpage.config.settings import PLUS, Decoding, Training
from dpage.experiments.english import judge_examples, mining, ranking
from dpage.experiments.english.corpus import written
from dpage.experiments.jobs import with_jobs_as
from dpage.experiments.paper.corpora.settings import Real, Synthetic
from dpage.experiments.plan import load_plan
from dpage.experiments.pretrained.tables import NAMES
from dpage.experiments.stages import STAGES
from dpage.files import write_json
from dpage.rewriting.meaning.check import MeaningCheck
from dpage.text.edits import KINDS
from dpage.training.defaults import FINE_TUNING, FINE_TUNING_BY_DEVICE

ROOT = Path(__file__).parents[3]
STORED, MODEL = ROOT / "tests/stored/stages.json", ROOT / "tests/stored/format-2"
PAIRS = ROOT / "tests/stored/pairs.tsv"
TOLERANCE = (
    2e-3  # sums of float32 differ by processor in the sixth digit, and a few steps add to it
)


def run(stage, name="out", **arguments):
    out = Path(stage, name)
    out.mkdir(parents=True)
    import_module(f"dpage.experiments.stages.{stage}").run(out, **arguments)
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
    return "pairs"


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
    return name


def download():
    source = {"kind": "ppdb", "path": shutil.copy(PAIRS, "ppdb.txt")}
    return read(run("download", source=source) / "fetched.json")


def data():
    sizes = {"train": 20, "valid": 3, "test": 3}
    corpora = [{"kind": f"syn-{kind}"} | sizes for kind in ("sub", "scale", "order", "length")]
    corpora += [{"kind": "toy", "split": "pairs"}, {"kind": "file", "path": str(PAIRS)}]
    folders = {corpus["kind"]: run("data", corpus["kind"], corpus=corpus) for corpus in corpora}
    return {kind: [digest(p) for p in sorted(out.glob("*.tsv"))] for kind, out in folders.items()}


def train():
    # With no dropout, whose random numbers differ by processor.
    tiny = {"embedding": 8, "hidden": 8, "pattern_size": 2, "dropout": 0, "batch": 16, "epochs": 2}
    fast = {"optimiser": "adam", "learning_rate": 0.02, "schedule": "linear", "tied": True}
    models = {
        "dpage": {},
        "plus": PLUS | fast,
        "vae": {"model": "vae"},
        "seq2seq": {"model": "seq2seq"},
    }
    folders = {n: run("train", n, settings=tiny | own, data=pairs()) for n, own in models.items()}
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
        out = run(
            "decode", name, decoding=search, decoders=2, best=1, data=pairs(), model=str(MODEL)
        )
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
    options = {"tokenize": "13a", "resamples": 20, "confuse": False, "meaning": None}
    return read(run("score", data=pairs(), **lists, **options) / "scores.json")["metrics"]


def curve():
    given = {"values": [0.5, 100], "k": 2, "sources": 4, "decoding": {"length_penalty": 0.3}}
    given |= {"tokenize": "13a", "data": pairs(), "model": str(MODEL)}
    knobs = ("diversity", "overlap", "contrast")
    return {knob: read(run("curve", knob, knob=knob, **given) / "curve.json") for knob in knobs}


def recover():
    return read(run("recover", data=pairs(), model=str(MODEL)) / "scores.json")["metrics"]


def report():
    """The count and the sum of the numbers in each table of `all`."""
    lists = {"preset": "smoke", "depths": [2], "patterns": [2], "synthetic": ["syn-sub"]}
    plan, folders = load_plan(lists | {"scoring": {"resamples": 5}}, ROOT / "params.yaml"), {}
    for job in plan.jobs_of("all"):
        given = with_jobs_as(lambda one: folders[one.fingerprint], job.arguments)
        if job.stage == "train":
            folder = MODEL
        elif job.stage == "decode":
            folder = outputs(job.name, given["data"], given["decoders"], given["best"])
        else:
            folder = run(job.stage, job.name, **given)
        folders[job.fingerprint] = str(folder)
    given = with_jobs_as(lambda one: folders[one.fingerprint], plan.last_jobs["all"].arguments)
    out, found = run("report", **given), {}
    for path in sorted(out.glob("tables/*.csv")):
        cells = [cell for row in csv.reader(path.read_text("utf-8").splitlines()) for cell in row]
        numbers = [float(cell) for cell in cells if re.fullmatch(r"-?[\d.]+(e-\d+)?", cell)]
        found[path.stem] = [len(numbers), sum(numbers)]
    return found | {"headline": read(out / "headline.json")}


def english_folder():
    folder = Path("english")
    (folder / "written").mkdir(parents=True, exist_ok=True)
    sentence = "The {} was sent to the harbour with a letter after the {} storms."
    texts = [[sentence.format(who, n) for n in ("big", "bad")] for who in ("mayor", "cook", "cat")]
    files = {
        "written/a.tsv": texts,
        "development.tsv": [["news", texts[0][0]]],
        "test.tsv": [["news", "Zoë has 42 cats."]],
        "labelled.tsv": [[*pair, "usable"] for pair in texts],
        "corrections.tsv": [
            [source, "2", *marked]
            for source, rewrite in texts
            for marked in ([rewrite, "corrected"], [source, "same"])
        ],
        "read.tsv": [["Zoë has 42 cats.", "Zoë owns 42 cats.", "usable"]],
        "guessed.tsv": [["Zoë has 42 cats.", "Zoë owns 42 cats.", "b"]],
    }
    for name, rows in files.items():
        (folder / name).write_text(
            "".join("\t".join(row) + "\n" for row in [rows[0], *rows]), "utf-8"
        )
    return str(folder)


# The pretrained networks take too long to import, so these four cover what they are trained on,
# and with which settings.
def english_pairs():
    texts = ["Nobody was at home then.", "There was no one in.", "No one was at home then."]
    return [mining.candidates((text, "Personne.") for text in texts), mining.ENTAILED]


def english_model():
    seen = []

    def train(file, out, settings, overwrite):
        seen.extend([Path(file.path).read_text("utf-8"), file.valid, file.test])

    with patch("dpage.experiments.stages.english_model.train_on_file", train):
        run("english_model", folder=english_folder(), valid=6, settings={})
    return [*seen, FINE_TUNING, FINE_TUNING_BY_DEVICE, KINDS]


def english_corrections():
    with patch("dpage.experiments.stages.english_corrections.train_on_preferences") as train:
        run("english_corrections", folder=english_folder(), valid=1, model="m", settings={})
    return [*train.call_args.args[1:3], ranking.MARGIN, ranking.HINGE]


def english_judge():
    folder = Path(english_folder())
    return [judge_examples.labelled(folder, 1), judge_examples.spoilt(written(folder), 2)]


def english_outputs():
    shutil.copytree(MODEL, "trained/model")
    inputs = {"folder": english_folder(), "model": "trained", "judge": "none", "options": {}}
    inputs |= {"texts": "test.tsv"}
    with patch.object(MeaningCheck, "judge", staticmethod(lambda pairs: [0.9] * len(pairs))):
        return read(run("english_outputs", **inputs) / "outputs.json")


def english_report():
    source, text = "Zoë has 42 cats.", "Zoë owns 42 cats."
    record = {"source": source, "paraphrases": [text], "names": ["b"], "alone": [source, text]}
    write_json(
        Path("o/outputs.json"),
        {"names": ["a", "b"], "records": [record | {"kind": "news", "spans": ["42"]}]},
    )
    out = run("english_report", folder=english_folder(), outputs="o", spans="o", prose="o")
    return {path.name: path.read_text("utf-8") for path in sorted(out.glob("english/*.csv"))}


def pretrained_model():
    with patch("dpage.experiments.stages.pretrained_model.train_on_file") as train:
        run("pretrained_model", path="pairs.tsv", pairs=20, held_out=2, settings={})
    file = train.call_args.args[0].model_dump(exclude_defaults=True)
    return [file, FINE_TUNING, FINE_TUNING_BY_DEVICE, KINDS]


def pretrained_candidates():
    shutil.copytree(MODEL, "trained/model")
    write_json(Path("trained/model/history.json"), read(MODEL / "history.json") | {"steps": 9})
    inputs = {"path": str(PAIRS), "sources": 2, "model": "trained", "options": {"beam": 2}}
    with patch("dpage.experiments.stages.pretrained_candidates.OUTPUTS", 2):  # the model's patterns
        found = read(run("pretrained_candidates", **inputs) / "candidates.json")
    return found | {"lists": [[list(dict(own)) for own in row] for row in found["lists"]]}


def pretrained_choice():
    source = "how do we mend the old red door ?"
    verbs = {"fix": -2.0, "repair": -2.5, "not mend": -1.0, "patch up": -4.0, "eat": -1.5}
    own = [(source.replace("mend", verb), score) for verb, score in verbs.items()]
    own.append(("what would put the old red door right ?", -5.0))
    record = {"sources": [source], "references": [[own[1][0]]], "pairs": 20, "steps": 9, "beam": 3}
    record |= {"decoders": [0, 1, 2, 3], "lists": [[own[:3], own[3:], own[2:5:2], own[1::2]]]}
    write_json(Path("found/candidates.json"), record | {"alone": [[source] * 3 + [own[0][0]]]})
    inputs = {"searches": dict.fromkeys(NAMES, "found"), "whole": "found", "min_meaning": 0.5}
    judge = staticmethod(lambda pairs: [0.1 if " eat " in text else 0.9 for _, text in pairs])
    with patch.object(MeaningCheck, "judge", judge):
        return run("pretrained_outputs", **inputs)


def pretrained_outputs():
    outputs = read(pretrained_choice() / "outputs.json")
    records = outputs["systems"]["measured"], outputs["whole"]
    return [[record["given"], record["filled"]] for record in records]


def pretrained_report():
    outputs = str(pretrained_choice())
    with patch("dpage.experiments.pretrained.tables.RESAMPLES", 1):
        out = run("pretrained_report", outputs=outputs)
    tables = {path.name: path.read_text("utf-8") for path in sorted(out.glob("pretrained/*.md"))}
    return {name: re.sub(r"([ -])\1+", r"\1", text).splitlines() for name, text in tables.items()}


def drawn():
    section = intents.section(MODEL)
    keys = ("train", "test", "column", "label", "examples", "draws", "held_out", "seed")
    return run("augmentation_draws", **{key: section[key] for key in keys})


def augmentation_draws():
    draws = read(drawn() / "draws.json")
    return {"held_out": dict(draws["held_out"]), "draws": list(map(dict, draws["draws"]))}


def augmentation_rewrites():
    write_json(Path("d/draws.json"), {"draws": [[["Kaka bought 1000 books.", "a"], ["b", "b"]]]})
    out = run("augmentation_rewrites", draws="d", paraphraser=str(MODEL), beam=5, jobs=2, part=2)
    return [one["paraphrases"] for one in read(out / "rewrites.json")["rewrites"]]


def augmentation_scores():
    draws = drawn()
    texts = {text for rows in read(draws / "draws.json")["draws"] for text, _ in rows}
    found = [asdict(one) for one in scripted(checked=True).stream(texts)]
    write_json(Path("r/rewrites.json"), {"patterns": 3, "rewrites": found})
    options = {"examples": [2], "seed": 1, "encoder": "hashes", "c": [10], "swap_rates": [0.1]}
    with patch("dpage.experiments.stages.augmentation_scores.embeddings", intents.hashes):
        out = run("augmentation_scores", draws=str(draws), rewrites=["r"], **options)
    return [str(record["conditions"]) for record in read(out / "scores.json")]


def augmentation_report():
    names = enumerate(["none", "repetition", "swaps", "dpage"])
    facts = {"option": "", "c": 1, "held_out": 0.5, "added": [2, 3]}
    own = {name: facts | {"accuracy": [0.25, n / 4]} for n, name in names}
    write_json(Path("s/scores.json"), [{"classifier": "a", "examples": 2, "conditions": own}])
    out = run("augmentation_report", scores="s")
    return {path.name: path.read_text("utf-8") for path in sorted(out.glob("augmentation/*.md"))}


def defaults():
    kinds = [Training, Decoding, *get_args(Real), *get_args(Synthetic)]
    return {
        f"{kind.__name__}.{name}": field.get_default(call_default_factory=True)
        for kind in kinds
        for name, field in kind.model_fields.items()
        if not field.is_required()
    }


RESULTS = {make.__name__: make for make in (download, data, train, decode, score, recover, report)}
RESULTS |= {
    "curve": curve,
    "english_pairs": english_pairs,
    "english_corrections": english_corrections,
}
RESULTS |= {f.__name__: f for f in (english_model, english_judge, english_outputs, english_report)}
RESULTS |= {f.__name__: f for f in (pretrained_model, pretrained_candidates)}
RESULTS |= {f.__name__: f for f in (pretrained_outputs, pretrained_report)}
RESULTS |= {f.__name__: f for f in (augmentation_draws, augmentation_rewrites)}
RESULTS |= {f.__name__: f for f in (augmentation_scores, augmentation_report)}


def flat(value, key=""):
    if not isinstance(value, dict | list):
        return {key: value}
    parts = value.items() if isinstance(value, dict) else enumerate(value)
    return {k: v for name, part in parts for k, v in flat(part, f"{key}/{name}").items()}


@pytest.mark.parametrize("stage", STAGES)
def test_a_stage_gives_what_its_revision_gave(stage):
    stored = read(STORED)[stage]
    assert stored["revision"] == STAGES[stage].revision, "store the new results: see the top"
    result = flat(json.loads(json.dumps(RESULTS[stage]())))
    tolerance = TOLERANCE if stage == "train" else 1e-6
    advice = f"the results of {stage} have changed: raise its revision in dpage.experiments.stages"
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
