"""Meaning kept: the cosine between the sentence embeddings of an output and its source."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from unicodedata import normalize

import numpy as np

from dpage.metrics.checks import Rows, check_items
from dpage.metrics.encoder import load_encoder
from dpage.metrics.tokens import Floats

ITEMS_AT_ONCE = 1024
BATCH = 64


def meaning_kept(sources: Sequence[str], outputs: Rows, model: str) -> list[float]:
    """Each decoder's mean cosine, by a `transformers` encoder given by its name or its folder."""
    check_items(outputs, sources=sources)
    embed = embedder(model)
    sums = np.zeros(len(outputs[0]))
    for start in range(0, len(sources), ITEMS_AT_ONCE):
        span = slice(start, start + ITEMS_AT_ONCE)
        vectors = embed(chain(sources[span], *outputs[span]))
        for source, row in zip(sources[span], outputs[span], strict=True):
            sums += [float(vectors[source] @ vectors[text]) * bool(text.strip()) for text in row]
    return [float(mean) for mean in np.clip(sums / len(sources), -1, 1)]


def embedder(model: str) -> Callable[[Iterable[str]], dict[str, Floats]]:
    """A function that gives each text's mean-pooled embedding, of length 1."""
    import torch

    encoder, tokenizer = load_encoder(model)

    def embed_batch(texts: list[str]) -> Floats:
        texts = [normalize("NFC", text) for text in texts]
        batch = tokenizer(texts, padding=True, truncation=True, return_tensors="pt").to(
            encoder.device
        )
        with torch.inference_mode():
            states = encoder(**batch).last_hidden_state  # (texts, tokens, hidden)
            pooled = (states * batch["attention_mask"].unsqueeze(-1)).sum(1)
        vectors: Floats = torch.nn.functional.normalize(pooled.double(), dim=-1).cpu().numpy()
        return vectors

    def embed(texts: Iterable[str]) -> dict[str, Floats]:
        ordered = sorted(dict.fromkeys(texts), key=len)  # so that a batch holds little padding
        batches = (embed_batch(ordered[at : at + BATCH]) for at in range(0, len(ordered), BATCH))
        return dict(zip(ordered, chain.from_iterable(batches), strict=True))

    return embed
