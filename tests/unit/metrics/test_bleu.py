from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sacrebleu.metrics.bleu import BLEU

from dpage.bench.scoring import compare
from dpage.metrics import bleu, score
from dpage.metrics.bleu import against_references
from dpage.metrics.ngrams import count_ngrams
from dpage.metrics.tokens import TOKENIZERS, Vocabulary, chunks

TEXT = st.lists(st.sampled_from(["a", "b", "c", "A"]), max_size=8).map(" ".join)
ITEM = st.tuples(TEXT, st.tuples(TEXT, TEXT, TEXT), st.lists(TEXT, min_size=1, max_size=3))


def by_sacrebleu(hypotheses, references, tokenize="none"):
    streams = [
        [row[index] if index < len(row) else None for row in references]
        for index in range(max(map(len, references)))
    ]
    metric = BLEU(tokenize=tokenize, smooth_method="add-k", smooth_value=1)
    return min(metric.corpus_score(hypotheses, streams).score / 100, 1.0)


def statistics(outputs, references):
    (chunk,) = chunks([""] * len(outputs), outputs, references, Vocabulary("none"))
    return against_references(chunk, count_ngrams(chunk))[:, 0]


def unsmoothed(row):
    length, reference_length, *counts = row.tolist()
    return BLEU.compute_bleu(counts[:4], counts[4:], length, reference_length).score / 100


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.lists(ITEM, min_size=1, max_size=5))
def test_every_kind_of_bleu_equals_sacrebleu(items):
    sources, outputs, references = zip(*items, strict=True)
    decoders = list(zip(*outputs, strict=True))
    result = score(sources, outputs, references)

    fidelity = [by_sacrebleu(texts, references) for texts in decoders]
    copying = [by_sacrebleu(texts, [[source] for source in sources]) for texts in decoders]
    pairs = [pair for row in outputs for pair in permutations(row, 2)]
    assert result["bleu"] == bleu(outputs, references) == fidelity
    assert result["self_bleu"] == copying
    assert result["ibleu"] == pytest.approx(
        [0.8 * a - 0.2 * b for a, b in zip(fidelity, copying, strict=True)]
    )
    assert result["pairwise_bleu"] == by_sacrebleu([a for a, _ in pairs], [[b] for _, b in pairs])


@pytest.mark.parametrize("tokenize", TOKENIZERS)
def test_tokenizers_are_sacrebleus(tokenize):
    texts = ["Hello, «world» (3.5)! ", "这是 一个&amp;测试。", "a\u2028b\x0cc well-\n"]
    references = [["Hello , world (3.5)!"], ["这是一个 & 测试。", "测试"], ["a b c well-"]]
    expected = by_sacrebleu(texts, references, tokenize)
    assert bleu([[text] for text in texts], references, tokenize=tokenize) == [expected]


def test_an_item_with_fewer_references_keeps_its_brevity_penalty():
    rows = statistics([["a b c d"], ["x"]], [["a b c d e f g h i"], ["x", "y", "z"]])
    assert unsmoothed(rows[0]) == pytest.approx(0.2865, abs=5e-5)


def test_references_are_read_by_item_not_as_streams():
    right, other = "a b c d", "e f g h"
    rows = statistics([[right], ["w x y z"]], [[right, "w x y z"], [other, other]])
    assert unsmoothed(rows.sum(0)) == pytest.approx(0.5)


def test_unk_does_not_match_a_rare_word():
    (row,) = statistics([["who is <unk> now"]], [["who is zorblat now"]])
    assert row[2] / row[6] == 0.75


def test_a_perfect_score_is_exactly_one():
    assert bleu([["<unk> </s> <pad> null"]], [["<unk> </s> <pad> null"]]) == [1.0]


def test_the_benchmark_compares_equal_values():
    result = compare(50)
    assert result["largest_bleu_difference"] == 0
    assert result["score_vs_sacrebleu"] == result["sacrebleu_seconds"] / result["score_seconds"]
