"""What Prodigy and spaCy store of a text beside the text itself: tokens, sentences and hashes."""

import re
import zlib
from bisect import bisect_left
from collections.abc import Iterable
from itertools import chain, pairwise
from typing import Any

from dpage.errors import DpageError

_BIO_TAG = re.compile(r"O|[BIESLU]-\S+")
_TOKEN = re.compile(r"\w+|\S")
_SENTENCE = re.compile(r"\S.*?(?:[.!?](?=\s)|\Z)", re.DOTALL)
_HASHES = ("_input_hash", "_task_hash")  # Prodigy takes rows with equal ones for duplicates

Span = tuple[int, int]  # a start and an end


def check_no_tags(values: dict[Any, Any], where: str) -> None:
    """Refuse labels that belong to numbered tokens, as a rewrite has other tokens."""
    for key, value in values.items():
        tags = value.split() if isinstance(value, str) else value
        if not isinstance(tags, list | tuple) or not tags:
            continue
        is_bio = "O" in map(str, tags) and all(_BIO_TAG.fullmatch(str(tag)) for tag in tags)
        beside_tokens = "tokens" in values and (key == "relations" or str(key).endswith("_tags"))
        if (is_bio and len(tags) > 2) or beside_tokens:
            raise DpageError(
                f"{where}: {key!r} labels the text's tokens, and cannot follow a rewrite; "
                "give entities as character offsets, or remove it"
            )


def recomputed(values: dict[Any, Any], text: str, spans: list[Span]) -> dict[Any, Any]:
    """Those of a row's values that must be made anew for `text`, whose tokens are `spans`."""
    new: dict[Any, Any] = {}
    tokens, sentences = values.get("tokens"), values.get("sents")
    if isinstance(tokens, list) and tokens and isinstance(tokens[0], str):
        new["tokens"] = [text[start:end] for start, end in spans]
    elif isinstance(tokens, list) and tokens and isinstance(tokens[0], dict):
        new["tokens"] = []
        for number, (start, end) in enumerate(spans):
            token = {"text": text[start:end], "start": start, "end": end, "id": number}
            token["ws"] = text[end : end + 1].isspace()
            new["tokens"].append({key: token[key] for key in tokens[0] if key in token})
    if isinstance(sentences, list) and sentences and isinstance(sentences[0], dict):
        new["sents"] = [
            {"start": one.start(), "end": one.end()} for one in _SENTENCE.finditer(text)
        ]
    for key in _HASHES:
        if values.get(key) is not None:
            new[key] = zlib.crc32(f"{values[key]} {text}".encode()) - 2**31
    return new


def tokenise(text: str, entities: Iterable[Span]) -> list[Span]:
    """Each word and punctuation mark. No token crosses the edge of an entity."""
    parts = pairwise(sorted({0, *chain(*entities), len(text)}))
    return [found.span() for start, end in parts for found in _TOKEN.finditer(text, start, end)]


def token_range(tokens: list[Span], start: int, end: int) -> dict[str, int]:
    """The numbers of an entity's first token and its last."""
    return {
        "token_start": bisect_left(tokens, (start,)),
        "token_end": bisect_left(tokens, (end,)) - 1,
    }
