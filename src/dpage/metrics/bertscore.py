"""BERTScore (Zhang et al. 2020), by its authors' package: F1 with the best reference."""

from collections import defaultdict
from importlib.metadata import version
from importlib.util import find_spec
from typing import Any
from unicodedata import normalize

import numpy as np

from dpage.errors import DpageError
from dpage.metrics.encoder import load_encoder
from dpage.metrics.gaps import Gapped

ITEMS_AT_ONCE = 256  # the package holds every token's embedding in memory


def require_bertscore() -> None:
    if not find_spec("bert_score"):
        raise DpageError("BERTScore needs dpage's extra [bertscore]; install it, and try again")


def bertscore(outputs: Gapped, references: Gapped, model: str) -> dict[str, Any]:
    """`bertscore`, each decoder's mean over the outputs that it gave, and a signature."""
    require_bertscore()
    from bert_score.utils import bert_cos_score_idf, model2layers

    # The layer that the authors recommend, or for a model that they do not list, the last.
    layers = model2layers.get(model) or model2layers.get(model.rpartition("/")[2])
    # Published scores put a space before RoBERTa's first word. The package asks for it in a way
    # that transformers 5 ignores.
    encoder, tokenizer = load_encoder(model, layers, add_prefix_space=True)
    weights = defaultdict(lambda: 1.0, {tokenizer.cls_token_id: 0.0, tokenizer.sep_token_id: 0.0})
    best = np.zeros((len(outputs), len(outputs[0])))  # an empty output keeps its 0
    for start in range(0, len(outputs), ITEMS_AT_ONCE):
        pairs = [
            (item, decoder, normalize("NFC", text), normalize("NFC", target))
            for item, row in enumerate(outputs[start : start + ITEMS_AT_ONCE], start)
            for decoder, text in enumerate(row)
            for target in references[item]
            if text and text.strip() and target and target.strip()
        ]
        if pairs:
            items, decoders, texts, targets = map(list, zip(*pairs, strict=True))
            scores = bert_cos_score_idf(
                encoder, targets, texts, tokenizer, weights, device=encoder.device
            )  # (pairs, 3): precision, recall and F1
            np.maximum.at(best, (items, decoders), scores[:, 2].numpy())
    given = np.sum([[text is not None for text in row] for row in outputs], axis=0)
    return {
        "bertscore": (best.sum(0) / given).tolist(),
        "bertscore_signature": f"{model}|layer:{encoder.config.num_hidden_layers}|idf:no"
        f"|rescaled:no|bert-score:{version('bert-score')}",
    }
