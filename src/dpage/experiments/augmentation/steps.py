"""The stages of the trial: drawing examples, rewriting them, classifying, and the tables."""

import json
import random
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from tqdm import tqdm

from dpage.api import load
from dpage.augmenting.augmenter import text_key
from dpage.augmenting.delimited import Delimited
from dpage.errors import DpageError
from dpage.experiments.augmentation import conditions, tables
from dpage.experiments.augmentation.classifiers import embeddings, tf_idf, tuned
from dpage.experiments.augmentation.conditions import Row, StoredRewrites
from dpage.experiments.augmentation.tables import DPAGE, NONE, REPEATED, SWAPPED
from dpage.experiments.download import DOWNLOADS, obtain
from dpage.experiments.open_file import OpenFile
from dpage.experiments.product import in_parts
from dpage.experiments.tables.files import write_tables
from dpage.files import write_json
from dpage.rewriting.rewrites import Rewrites


def draw(
    out: Path,
    train: dict[str, Any],
    test: dict[str, Any],
    column: str,
    label: str,
    examples: list[int],
    draws: int,
    held_out: int,
    seed: int,
) -> None:
    """Hold some training texts out for tuning, and draw a few of each label from the rest.

    A draw takes its labels in turn, so a smaller one is the start of the largest.
    """
    paths = [obtain(OpenFile(**file), DOWNLOADS) for file in (train, test)]
    training, testing = (_rows(path, column, label) for path in paths)
    by_label: dict[str, list[Row]] = {}
    # Without duplicates, or a held-out text could have a copy in a draw.
    for row in {text_key(row.text): row for row in training}.values():
        by_label.setdefault(row.label, []).append(row)
    if len(by_label) < 2:
        raise DpageError(f"{paths[0]}: a classifier needs two labels in the column {label!r}")
    chance, size = random.Random(seed), max(examples)
    for name, rows in by_label.items():
        if len(rows) < held_out + size:
            raise DpageError(
                f"{paths[0]}: the label {name!r} has {len(rows)} distinct texts, "
                f"too few to hold out {held_out} and draw {size}"
            )
        chance.shuffle(rows)
    tuning = [row for rows in by_label.values() for row in rows[:held_out]]
    drawn = []
    for _ in range(draws):
        samples = [chance.sample(rows[held_out:], size) for rows in by_label.values()]
        drawn.append([row for turn in zip(*samples, strict=True) for row in turn])
    write_json(out / "draws.json", {"draws": drawn, "held_out": tuning, "test": testing})


def _rows(path: Path, column: str, label: str) -> list[Row]:
    examples = Delimited(path, True, column, label, "utf-8").examples()
    if not (rows := [Row(one.text, one.label) for one in examples if one.label]):
        raise DpageError(f"{path}: no row has a label in the column {label!r}")
    return rows


def rewrite(out: Path, draws: Path, paraphraser: str, beam: int, jobs: int, part: int) -> None:
    """Rewrite one job's share of the drawn texts, each once, as `dpage augment --beam` would."""
    drawn = json.loads((draws / "draws.json").read_bytes())["draws"]
    # Dealt out by length, so that the jobs take equally long and a batch holds little padding.
    texts = sorted(dict.fromkeys(text for rows in drawn for text, _ in rows), key=len)
    model = load(paraphraser)
    found = in_parts(
        out, texts[part - 1 :: jobs], lambda some: list(map(asdict, model.stream(some, beam=beam)))
    )
    write_json(out / "rewrites.json", {"patterns": model.patterns, "rewrites": found})


def classify(
    out: Path,
    draws: Path,
    rewrites: list[Path],
    examples: list[int],
    seed: int,
    encoder: str,
    c: list[float],
    swap_rates: list[float],
) -> None:
    """Augment each draw in each way, tune on held-out texts, and score on the test file."""
    data = json.loads((draws / "draws.json").read_bytes())
    held_out, test, *drawn = (
        [Row(*row) for row in rows] for rows in (data["held_out"], data["test"], *data["draws"])
    )
    parts = [json.loads((folder / "rewrites.json").read_bytes()) for folder in rewrites]
    found = [Rewrites(**one) for part in parts for one in part["rewrites"]]
    model, labels = (
        StoredRewrites(parts[0]["patterns"], found),
        len({row.label for row in held_out}),
    )
    classifiers = {"TF-IDF": tf_idf, Path(encoder).name: embeddings(encoder)}
    records: list[dict[str, Any]] = []
    for size in tqdm(examples, "classifying", disable=None):
        smaller = [rows[: size * labels] for rows in drawn]
        reworded = {
            option: [conditions.reworded(rows, model, by_label) for rows in smaller]
            for option, by_label in {"no --label": False, "--label": True}.items()
        }
        for name, features in classifiers.items():
            tune = partial(tuned, features, c, smaller, held_out, test)
            ours = tune(reworded)
            # The baselines add as many rows to each draw as dpage does under the option chosen.
            counts = list(zip(smaller, ours.added, strict=True))
            swapped = {
                f"rate {rate:g}": [conditions.swapped(*pair, rate, seed) for pair in counts]
                for rate in swap_rates
            }
            outcomes = {
                NONE: tune({"": [[] for _ in smaller]}),
                REPEATED: tune({"": [conditions.repeated(*pair) for pair in counts]}),
                SWAPPED: tune(swapped),
                DPAGE: ours,
            }
            own = {condition: outcome._asdict() for condition, outcome in outcomes.items()}
            records.append({"classifier": name, "examples": size, "conditions": own})
    write_json(out / "scores.json", records)


def report(out: Path, scores: Path, data: str, model: str, beam: int) -> None:
    """Write the tables of whether augmenting helps."""
    records = json.loads((scores / "scores.json").read_bytes())
    gains = tables.gains(records, data, f"{model} at a beam of {beam}")
    write_tables({"gains": gains, "conditions": tables.conditions(records)}, out, "augmentation")
