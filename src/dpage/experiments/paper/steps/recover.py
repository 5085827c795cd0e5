"""Compare a model's assignments of held-out pairs with the corpus's true labels."""

import sys
from pathlib import Path

from dpage.data.arrays import encode_pairs
from dpage.data.prepare import read_labels, read_split
from dpage.files import write_json
from dpage.metrics.labels import label_recovery
from dpage.models.store import load_backbone
from dpage.training.objective import explain


def recover(out: Path, pairs: Path, model: Path) -> None:
    """Each pair goes to its cheapest pattern alone, whichever rule the model was trained by."""
    loaded = load_backbone(model)

    def assigned(split: str) -> tuple[list[int], list[int]]:
        encoded = encode_pairs(read_split(pairs, split), loaded.tokens, sys.maxsize)
        return explain(loaded, encoded)[1].tolist(), read_labels(pairs, split) or []

    recovery = label_recovery(*assigned("valid"), *assigned("test"))
    write_json(out / "scores.json", {"metrics": {"recovery": recovery}, "samples": []})
