"""Augment each draw under each condition, tune on held-out texts, and score on the test file."""

import json
from functools import partial
from pathlib import Path
from typing import Any

from tqdm import tqdm

from dpage.experiments.augmentation import conditions
from dpage.experiments.augmentation.classifiers import tf_idf, tuned
from dpage.experiments.augmentation.conditions import Replayed, Row
from dpage.experiments.augmentation.embeddings import embeddings
from dpage.experiments.augmentation.tables import DPAGE, NONE, REPEATED, SWAPPED
from dpage.files import write_json
from dpage.rewriting.rewrites import Rewrites


def run(
    out: Path,
    draws: str,
    rewrites: list[str],
    examples: list[int],
    seed: int,
    encoder: str,
    c: list[float],
    swap_rates: list[float],
) -> None:
    data = json.loads(Path(draws, "draws.json").read_bytes())
    held_out, test, *drawn = (
        [Row(*row) for row in rows] for rows in (data["held_out"], data["test"], *data["draws"])
    )
    parts = [json.loads(Path(folder, "rewrites.json").read_bytes()) for folder in rewrites]
    found = [Rewrites(**one) for part in parts for one in part["rewrites"]]
    model, labels = Replayed(parts[0]["patterns"], found), len({row.label for row in held_out})
    classifiers = {"TF-IDF": tf_idf, Path(encoder).name: embeddings(encoder)}
    records: list[dict[str, Any]] = []
    for size in tqdm(examples, "classifying", disable=None):
        tables = [rows[: size * labels] for rows in drawn]
        reworded = {
            option: [conditions.reworded(rows, model, by_label) for rows in tables]
            for option, by_label in {"no --label": False, "--label": True}.items()
        }
        for name, features in classifiers.items():
            tune = partial(tuned, features, c, tables, held_out, test)
            ours = tune(reworded)
            # The baselines add as many rows to each draw as dpage does under the option chosen.
            counts = list(zip(tables, ours.added, strict=True))
            swapped = {
                f"rate {rate:g}": [conditions.swapped(*pair, rate, seed) for pair in counts]
                for rate in swap_rates
            }
            outcomes = {
                NONE: tune({"": [[] for _ in tables]}),
                REPEATED: tune({"": [conditions.repeated(*pair) for pair in counts]}),
                SWAPPED: tune(swapped),
                DPAGE: ours,
            }
            own = {condition: outcome._asdict() for condition, outcome in outcomes.items()}
            records.append({"classifier": name, "examples": size, "conditions": own})
    write_json(out / "scores.json", records)
