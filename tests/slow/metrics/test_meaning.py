"""Slow only because transformers takes seconds to import."""

import pytest

from dpage.errors import DpageError
from dpage.metrics.bertscore import bertscore
from dpage.metrics.meaning import meaning_kept


@pytest.fixture
def model(tmp_path):
    """A tiny random encoder, so that the test needs no download."""
    transformers = pytest.importorskip("transformers")
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "a", "b", "c", "\u00e9"]
    (tmp_path / "vocab.txt").write_text("\n".join(words), encoding="utf-8")
    # As a cased model has it, so that the tokeniser itself leaves accents as they are.
    (tmp_path / "tokenizer_config.json").write_text('{"do_lower_case": false}')
    transformers.set_seed(0)
    config = transformers.BertConfig(
        vocab_size=len(words),
        hidden_size=8,
        num_hidden_layers=1,
        num_attention_heads=1,
        intermediate_size=8,
    )
    transformers.BertModel(config).save_pretrained(tmp_path)
    return str(tmp_path)


def test_a_copy_keeps_all_meaning_and_a_blank_none(model):
    copy, other, blank = meaning_kept(["a b"], [["a b", "c c c", ""]], model)
    assert (copy, blank) == (pytest.approx(1), 0)
    assert other < 0.999


def test_an_accent_means_the_same_in_either_form(model):
    assert meaning_kept(["\u00e9"], [["e\u0301"]], model) == pytest.approx([1])


def test_a_long_neighbour_changes_nothing(model):
    alone = meaning_kept(["a b"], [["c"]], model)
    beside = meaning_kept(["a b"], [["c", "b " * 600]], model)
    assert beside[0] == pytest.approx(alone[0], abs=1e-5)


def test_a_folder_without_a_model_is_named(tmp_path):
    pytest.importorskip("transformers")
    with pytest.raises(DpageError, match="cannot load the embedding model"):
        meaning_kept(["a"], [["a"]], str(tmp_path))


def test_bertscore_is_its_packages_with_the_best_reference(model):
    package = pytest.importorskip("bert_score")
    outputs, references = [["a b c a", " "], ["c", None]], [["c", "a b b"], ["b a c c"]]
    scorer = package.BERTScorer(model_type=model, num_layers=1, device="cpu")
    scorer._tokenizer.model_max_length = 512  # the tiny model states no limit
    expected = float(scorer.score(["a b c a", "c"], references)[2].mean())
    result = bertscore(outputs, references, model)
    assert result["bertscore"] == [pytest.approx(expected, abs=1e-5), 0] and expected < 0.999
    assert "|layer:1|" in result["bertscore_signature"]
