"""Decode a corpus's test sources, keeping each decoder's list of best outputs."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from tqdm import tqdm

from dpage.config.base import checked
from dpage.config.settings import Decoding
from dpage.data.prepare import read_items
from dpage.models.base import Generator
from dpage.models.store import load_model
from dpage.rewriting.distinct import distinct_outputs, separate_outputs

CHUNK = 8192

_encode = json.JSONEncoder(check_circular=False).encode


def decode(
    out: Path,
    pairs: Path,
    model: Path,
    decoders: int = 1,
    best: int = 1,
    separately: bool = False,
    **settings: Any,
) -> None:
    """`separately` asks each decoder alone, so that `distinct` lets it repeat the others."""
    decoding = checked(Decoding, settings, "--settings")
    texts, _ = read_items(pairs, "test")
    write_outputs(out, load_model(model), texts, decoding, decoders, best, separately)


def write_outputs(
    out: Path,
    model: Generator,
    texts: Sequence[str],
    settings: Decoding,
    decoders: int,
    best: int,
    separately: bool,
) -> None:
    with (out / "outputs.jsonl").open("w", encoding="utf-8") as file:
        for start in tqdm(range(0, len(texts), CHUNK), "decoding", disable=None, delay=2):
            chunk = texts[start : start + CHUNK]
            records = _records(model, chunk, settings, decoders, best, separately)
            file.writelines(f"{_encode(record)}\n" for record in records)


def _records(
    model: Generator,
    texts: Sequence[str],
    settings: Decoding,
    decoders: int,
    best: int,
    separately: bool,
) -> Iterator[dict[str, Any]]:
    """`paraphrases` holds each decoder's first, so that `dpage score` reads the file too."""
    flags: list[list[bool]] = [[] for _ in texts]
    if settings.distinct:
        named = [decoder for decoder in range(decoders) for _ in range(best)]
        choose = separate_outputs if separately else distinct_outputs
        chosen = choose(model, texts, named, settings)
        found = [[row[d * best : (d + 1) * best] for d in range(decoders)] for row, _ in chosen]
        flags = [repeated for _, repeated in chosen]
    else:
        found = model.candidates(texts, range(decoders), settings, best)
    for text, lists, repeated in zip(texts, found, flags, strict=True):
        ranked = [[one.text for one in row] + [""] * (best - len(row)) for row in lists]
        firsts = [row[0] for row in ranked]
        yield {"source": text, "paraphrases": firsts, "lists": ranked, "flagged": sum(repeated)}
