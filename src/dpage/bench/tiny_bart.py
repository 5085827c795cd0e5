"""A BART with random weights, so that fine-tuning can be tried with no download."""

from collections.abc import Iterable
from pathlib import Path

import torch
import transformers
from tokenizers import Tokenizer, models, pre_tokenizers, processors

SPECIAL = {"bos_token": "<s>", "pad_token": "<pad>", "eos_token": "</s>", "unk_token": "<unk>"}


def save_tiny_bart(folder: Path, words: Iterable[str]) -> None:
    """As a Hugging Face folder, with a token for each word."""
    ids = {word: index for index, word in enumerate([*SPECIAL.values(), *words])}
    tokenizer = Tokenizer(models.WordLevel(ids, SPECIAL["unk_token"]))
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    markers = [(name, ids[name]) for name in ("<s>", "</s>")]
    tokenizer.post_processor = processors.TemplateProcessing("<s> $A </s>", None, markers)
    wrapped = transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, **SPECIAL)
    wrapped.save_pretrained(folder)

    side = {"layers": 1, "attention_heads": 2, "ffn_dim": 64}
    sizes = {f"{name}_{key}": side[key] for name in ("encoder", "decoder") for key in side}
    config = {"vocab_size": len(ids), "d_model": 64, "init_std": 0.1} | sizes
    transformers.logging.disable_progress_bar()
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(0)
        model = transformers.BartForConditionalGeneration(transformers.BartConfig.from_dict(config))
    model.save_pretrained(folder)
