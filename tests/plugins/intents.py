"""A tiny table of intents, for the target `augmentation`."""

from hashlib import sha256
from itertools import product
from pathlib import Path

import numpy as np

THINGS = {"card": ["card", "plastic"], "cash": ["cash", "money"], "pin": ["pin", "code"]}
ASKS = {
    "train": ["Where is my {}?", "I lost the {}", "Send a new {}, please", "No {} came", "My {}"],
    "test": ["Has the {} come?"],
}


def section(paraphraser):
    """Writes the two files, and gives the section of params.yaml that reads them."""
    for part, asks in ASKS.items():
        rows = [
            f'"{ask.format(thing)}",{label}\n'
            for label, things in THINGS.items()
            for ask, thing in product(asks, things)
        ]
        Path(f"{part}.csv").write_text("text,intent\n" + "".join(rows))
    files = {part: {"url": f"http://127.0.0.1/{part}.csv", "path": f"{part}.csv"} for part in ASKS}
    sizes = {"examples": [1, 2], "draws": 2, "held_out": 2, "seed": 1, "jobs": 2}
    names = {"column": "text", "label": "intent", "paraphraser": str(paraphraser)}
    return files | sizes | names | {"encoder": "hashes", "c": [1, 100], "swap_rates": [0.1, 0.5]}


def hashes(name):
    """In place of a sentence encoder, whose library takes long to import."""

    def vector(word):
        return np.array(list(sha256(word.encode()).digest())) / 255 - 0.5

    def encode(texts):
        return np.array([sum(map(vector, text.split())) for text in texts])

    return lambda texts: (encode(texts), encode)
