"""Another system's outputs, from plain text into the form that the stage `decode` writes."""

import json
from pathlib import Path

from dpage.data.prepare import read_split
from dpage.metrics.outputs import plain_outputs


def read_outside(out: Path, pairs: Path, files: list[str]) -> None:
    """Each file holds one decoder's outputs."""
    sources = [source for source, _ in read_split(pairs, "test")]
    decoders = [plain_outputs(Path(name), sources) for name in files]
    with (out / "outputs.jsonl").open("w", encoding="utf-8") as file:
        for source in decoders[0]:
            row = [outputs[source] for outputs in decoders]
            record = {"source": source, "paraphrases": row, "lists": [[text] for text in row]}
            print(json.dumps(record | {"flagged": 0}), file=file)
