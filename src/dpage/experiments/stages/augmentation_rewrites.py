"""Rewrite one job's share of the drawn texts, each once, as `dpage augment --beam` would."""

import json
from dataclasses import asdict
from pathlib import Path

from tqdm import tqdm

from dpage.api import load
from dpage.files import write_json


def run(out: Path, draws: str, paraphraser: str, beam: int, jobs: int, part: int) -> None:
    drawn = json.loads(Path(draws, "draws.json").read_bytes())["draws"]
    # Dealt out by length, so that the jobs take equally long and a batch holds little padding.
    texts = sorted(dict.fromkeys(text for rows in drawn for text, _ in rows), key=len)
    model = load(paraphraser)
    shown = tqdm(texts[part - 1 :: jobs], f"rewriting, part {part}", mininterval=60, maxinterval=60)
    found = [asdict(rewrites) for rewrites in model.stream(shown, beam=beam)]
    write_json(out / "rewrites.json", {"patterns": model.patterns, "rewrites": found})
