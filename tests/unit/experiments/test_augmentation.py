import csv
import json
import shutil
from collections import Counter
from pathlib import Path

import intents
import pandas as pd
import pytest
from planned_jobs import make, run
from scripted import scripted

import dpage
from dpage import DpageError
from dpage.experiments import product
from dpage.experiments.augmentation import conditions, steps
from dpage.experiments.augmentation.classifiers import tuned
from dpage.experiments.augmentation.conditions import Row, StoredRewrites
from dpage.files import checksum, write_json

STORED = Path(__file__).parents[2] / "stored"


@pytest.fixture
def section():
    return intents.section(STORED / "format-2")


def read(path):
    return json.loads(path.read_bytes())


def table(path):
    return list(csv.DictReader(Path(path).read_text().splitlines()))


@pytest.mark.slow
def test_the_target_rewrites_each_text_once_and_adds_equally(section, planned, monkeypatch):
    model = scripted(checked=True)
    monkeypatch.setattr(steps, "load", lambda _: model)
    monkeypatch.setattr(steps, "embeddings", intents.hashes)
    plan = planned(augmentation=section)
    make(plan, "augmentation")
    draws, *parts, _, _ = map(plan.folder, plan.jobs_of("augmentation"))
    assert planned(augmentation=section).why_publish("augmentation") is None

    data = read(draws / "draws.json")
    drawn = {text for rows in data["draws"] for text, _ in rows}
    assert len(data["held_out"]) == 6 and not drawn & {text for text, _ in data["held_out"]}
    assert [[label for _, label in rows] for rows in data["draws"]] == [[*intents.THINGS] * 2] * 2
    assert data["draws"][0] != data["draws"][1]
    shares = [read(part / "rewrites.json")["rewrites"] for part in parts]
    assert sorted(one["source"] for share in shares for one in share) == sorted(drawn)
    assert len(shares[0]) - len(shares[1]) in (0, 1)

    rows = table("results/smoke/augmentation/conditions.csv")
    assert [row["condition"] for row in rows] == ["none", "repetition", "swaps", "dpage"] * 4
    assert [float(row["added"]) for row in rows] == [0, 9, 9, 9] * 2 + [0, 18, 18, 18] * 2


def test_a_stopped_rewriting_goes_on_after_its_last_whole_part(section, planned, monkeypatch):
    model, asked = scripted(checked=True), []
    stream = model.stream

    def stop_once(texts, **options):
        asked.append(texts)
        if len(asked) == 2:
            raise KeyboardInterrupt
        return stream(texts, **options)

    monkeypatch.setattr(model, "stream", stop_once)
    monkeypatch.setattr(steps, "load", lambda _: model)
    monkeypatch.setattr(product, "PRETRAINED_CHUNK", 2)
    plan = planned(augmentation=section)
    draws, rewrites, *_ = plan.jobs_of("augmentation")
    run(plan, draws)
    with pytest.raises(KeyboardInterrupt):
        run(plan, rewrites)
    folder = run(plan, rewrites)

    first, lost, *after = asked
    assert after[0] == lost and first not in after
    sources = [one["source"] for one in read(folder / "rewrites.json")["rewrites"]]
    assert sources == [text for part in (first, *after) for text in part]
    assert {path.name for path in folder.iterdir()} == {"rewrites.json", "manifest.json"}


def test_a_file_counts_by_its_content_and_a_model_by_its_weights(section, planned):
    def fingerprint(**changes):
        return planned(augmentation=section | changes).results["augmentation"].fingerprint

    first, url = fingerprint(), section["train"]["url"]
    assert fingerprint(train={"url": url, "sha256": checksum(Path("train.csv"))}) == first
    assert fingerprint(paraphraser=str(shutil.copytree(STORED / "format-2", "moved"))) == first
    assert fingerprint(paraphraser=str(STORED / "format-1")) != first
    assert fingerprint(beam=5) == first != fingerprint(beam=2)
    shutil.copy("test.csv", "train.csv")
    assert fingerprint() != first


def test_bad_input_is_named(section, planned):
    with pytest.raises(DpageError, match=r"params\.yaml: augmentation: acme/model: no such folder"):
        planned(augmentation=section | {"paraphraser": "acme/model"}).jobs_of("augmentation")
    plan = planned(augmentation=section | {"examples": [9]})
    with pytest.raises(DpageError, match=r"train\.csv: the label 'card' has 10 distinct texts"):
        run(plan, plan.jobs_of("augmentation")[0])


@pytest.mark.parametrize(("label", "count"), [(None, 5), ("label", 4)])
def test_replayed_rewrites_give_what_a_user_gets(label, count):
    rows = [Row("lost my card", "card"), Row("send some cash", "cash")]
    model = scripted({"lost my card": ["card is lost", "wrong card", "send the cash"]}, True)
    users = dpage.augment(model, pd.DataFrame(rows), "text", label=label).query("dpage_pattern > 0")
    replayed = StoredRewrites(model.patterns, model.stream([row.text for row in rows]))
    added = conditions.reworded(rows, replayed, by_label=bool(label))
    assert added == list(zip(users.text, users.label, strict=True)) and len(added) == count


def test_swaps_are_new_orders_of_the_same_words():
    rows = [Row("Why can't I pay 1,000 now?", "a"), Row("Help!", "b")]
    added = conditions.swapped(rows, 9, 0.1, seed=1)
    assert Counter(added)[rows[1]] == 4
    versions = {text for text, label in added if label == "a"} - {rows[0].text}
    assert len(versions) == 5
    for text in versions:
        words, own = (one.removesuffix("?").split() for one in (text, rows[0].text))
        assert sorted(words) == sorted(own) and sum(map(str.__ne__, words, own)) == 2


def test_the_held_out_texts_choose_and_the_test_file_does_not():
    rows = [Row("card", "a"), Row("cash", "b")]
    options = {label: [[Row("pin", label)] * 3] for label in "ab"}
    for right, wrong in ("ab", "ba"):
        held_out, test = [Row("pin", right)], [Row("pin", wrong)]
        outcome = tuned(intents.hashes(""), [10], [rows], held_out, test, options)
        assert (outcome.option, outcome.held_out, outcome.accuracy) == (right, 1, [0])


def test_the_gain_is_paired_and_over_the_best_baseline():
    scores = {
        "none": [0.5, 0.5, 0.5],
        "repetition": [0.5, 0.6, 0.7],
        "swaps": [0.7, 0.5, 0.5],
        "dpage": [0.51, 0.62, 0.73],
    }
    facts = {"option": "", "c": 1, "held_out": 0, "added": [0]}
    own = {name: facts | {"accuracy": accuracy} for name, accuracy in scores.items()}
    write_json(Path("s/scores.json"), [{"classifier": "x", "examples": 5, "conditions": own}])
    steps.report(Path("augmentation"), Path("s"), "Intents", "mine", 1)
    caption = Path("augmentation/gains.md").read_text()
    assert "by mine at a beam of 1" in caption and "label of Intents" in caption
    assert "clearly help in 0 of the 1 cases" in caption  # the interval holds zero
    (row,) = table("augmentation/gains.csv")
    assert row["best_baseline"] == "repetition"
    gain = [float(row[key]) for key in ("gain_low", "gain", "gain_high")]
    assert gain == pytest.approx([2 - 2.484, 2, 2 + 2.484], abs=1e-3)  # t is 4.303, over root 3
