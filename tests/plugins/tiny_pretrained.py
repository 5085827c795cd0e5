"""Fixtures: Hugging Face folders with random weights, so that no test of them needs a download."""

import pytest
import torch
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers

from dpage.experiments.english.mistakes import Example
from dpage.rewriting.meaning import check

WORDS = ["we", "you", "they", "bought", "got", "were", "by", "red", "old", "cups", "maps"]
SIZES = {"vocab_size": 300, "d_model": 64}


def save(folder, model, special, single, pair=None):
    """With a byte-level tokenizer, whose `special` tokens take the first ids."""
    import transformers

    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(
        vocab_size=300, special_tokens=special, initial_alphabet=alphabet, show_progress=False
    )
    tokenizer.train_from_iterator([" ".join(WORDS * 2), "a few more words to fill it"], trainer)
    markers = [(name, index) for index, name in enumerate(special)]
    tokenizer.post_processor = processors.TemplateProcessing(single, pair, markers)
    names = {"pad_token": "<pad>", "eos_token": "</s>", "unk_token": "<unk>"}
    names |= {"bos_token": "<s>"} if "<s>" in special else {}
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, **names).save_pretrained(
        folder
    )
    torch.manual_seed(0)
    built = model()
    for name, weight in built.named_parameters():
        if "decoder" in name and name.endswith("final_layer_norm.weight"):
            weight.data *= 3  # or, with its output layer frozen, it could never be sure of a word
    built.save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="session")
def tiny_bart(tmp_path_factory):
    import transformers  # slow, and most tests do without it

    sides = {"layers": 1, "attention_heads": 2, "ffn_dim": 64}
    sizes = {f"{side}_{key}": sides[key] for side in ("encoder", "decoder") for key in sides}
    config = transformers.BartConfig(**SIZES, **sizes, init_std=0.1)
    return save(
        tmp_path_factory.mktemp("bart"),
        lambda: transformers.BartForConditionalGeneration(config),
        ["<s>", "<pad>", "</s>", "<unk>"],
        "<s> $A </s>",
    )


@pytest.fixture(scope="session")
def tiny_t5(tmp_path_factory):
    import transformers

    sizes = {"d_kv": 16, "d_ff": 64, "num_layers": 1, "num_heads": 2}
    config = transformers.T5Config(**SIZES, **sizes, decoder_start_token_id=0)
    return save(
        tmp_path_factory.mktemp("t5"),
        lambda: transformers.T5ForConditionalGeneration(config),
        ["<pad>", "</s>", "<unk>"],
        "$A </s>",
    )


@pytest.fixture(scope="session")
def tiny_deberta(tmp_path_factory):
    import transformers

    sizes = {"hidden_size": 16, "intermediate_size": 32, "num_attention_heads": 2}
    sizes |= {"num_hidden_layers": 3, "pooler_hidden_size": 16, "initializer_range": 0.3}
    v3 = {"relative_attention": True, "pos_att_type": ["p2c", "c2p"], "position_buckets": 16}
    v3 |= {"share_att_key": True, "norm_rel_ebd": "layer_norm", "position_biased_input": False}
    classes = dict(enumerate(["contradiction", "entailment", "neutral"]))
    labels = {"id2label": classes, "label2id": {name: index for index, name in classes.items()}}
    config = transformers.DebertaV2Config(vocab_size=300, **sizes, **v3, **labels)
    folder = tmp_path_factory.mktemp("deberta")
    save(
        folder,
        lambda: transformers.DebertaV2ForSequenceClassification(config),
        ["<pad>", "<s>", "</s>", "<unk>"],
        "<s> $A </s>",
        "<s> $A </s> $B </s>",
    )
    return folder


@pytest.fixture(scope="session")
def tiny_judge(tmp_path_factory, tiny_deberta):
    """It has learnt that a rewrite must not speak of maps."""
    from dpage.experiments.english.judge_training import train_judge

    folder = tmp_path_factory.mktemp("judge")
    examples = [
        Example(f"{who} bought cups", f"{who} got {thing}", thing != "maps")
        for who in ("we", "you", "they")
        for thing in ("cups", "maps")
    ]
    train_judge(examples, examples, folder, base=str(tiny_deberta), epochs=30, learning_rate=0.02)
    return folder


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    """Converted models stay out of the developer's cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DPAGE_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture
def no_download(monkeypatch, tiny_judge):
    """The tiny judge stands in for the shipped one."""
    monkeypatch.setattr(check, "SHIPPED", tiny_judge)
