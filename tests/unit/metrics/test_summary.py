import json
import subprocess
import sys
from statistics import mean

import numpy as np
import pytest

from dpage.bench.scoring import paraphrase_like
from dpage.errors import DpageError
from dpage.metrics import paired_difference, score, tokens
from dpage.metrics.bootstrap import draws


def test_shares_and_lengths_by_hand():
    result = score(
        ["a b c", "d e"],
        [["a  b c", "a c", "c a", "a c"], ["", "d x e", "e d x", "d e"]],
        [["a c", "z"], ["e d x"]],
    )
    assert (result["items"], result["decoders"], result["source_length"]) == (2, 4, 2.5)
    assert result["length"] == [1.5, 2.5, 2.5, 2]
    assert result["cut_or_padded"] == [0.5, 1, 0, 0.5]
    assert (result["copies"], result["duplicates"], result["empty"]) == (2 / 8, 1 / 8, 1 / 8)
    assert result["coverage"] == 2 / 3
    assert "intervals" not in result


def test_one_decoder_has_no_diversity():
    result = score(["a b"], [["a c"]], [["a c"]], resamples=3)
    assert (result["jd"], result["jd_floor"], result["pairwise_bleu"]) == (0, None, None)
    assert result["intervals"]["pairwise_bleu"] is None


@pytest.mark.filterwarnings("error")
def test_blank_texts_give_zeros_and_no_nan():
    result = json.loads(json.dumps(score([""], [["", " "]], [[""]], resamples=3), allow_nan=False))
    assert result["bleu"] == result["sari"] == result["intervals"]["jd"] == [0, 0]


def test_the_size_of_a_chunk_changes_nothing(monkeypatch):
    corpus = paraphrase_like(40, decoders=3)
    whole = score(*corpus, resamples=5)
    monkeypatch.setattr(tokens, "CHUNK_CHARACTERS", 300)
    in_chunks = score(*corpus, resamples=5)
    for name in whole.keys() - {"top_words", "intervals"}:  # tied words keep no fixed order
        assert in_chunks[name] == pytest.approx(whole[name])
    for name, interval in whole["intervals"].items():
        assert in_chunks["intervals"][name] == pytest.approx(interval)


def test_a_resample_scores_as_its_items_would_if_written_out():
    corpus = paraphrase_like(30, decoders=3)
    (drawn,) = draws(30, 1, seed=4)
    items = [item for item, times in enumerate(drawn) for _ in range(int(times))]
    plain = score(*([column[item] for item in items] for column in corpus))
    intervals = score(*corpus, resamples=1, seed=4)["intervals"]
    for name in ("bleu", "sari", "ibleu"):
        assert intervals[name] == pytest.approx([mean(plain[name])] * 2)
    for name in ("pairwise_bleu", "coverage"):
        assert intervals[name] == pytest.approx([plain[name]] * 2)


def test_intervals_are_seeded_and_surround_the_values():
    corpus = paraphrase_like(150, decoders=3)
    result = score(*corpus, resamples=40)
    assert result == score(*corpus, resamples=40) != score(*corpus, resamples=40, seed=1)
    for name, (low, high) in result["intervals"].items():
        assert low < np.mean(result[name]) < high


def test_a_system_differs_from_itself_in_no_resample():
    sources, outputs, references = paraphrase_like(30, decoders=2)
    result = paired_difference(sources, outputs, outputs, references, resamples=10)
    assert list(result.values()) == [{"value": 0, "interval": [0, 0]}] * 3


def test_a_paired_difference_is_a_minus_b():
    sources, outputs, references = paraphrase_like(60, decoders=2)
    perfect = [row[:1] for row in references]
    result = paired_difference(sources, perfect, outputs, references, resamples=20)
    low, high = result["bleu"]["interval"]
    expected = 1 - mean(score(sources, outputs, references)["bleu"])
    assert 0 < low < result["bleu"]["value"] == pytest.approx(expected)
    assert high > expected
    assert result["pairwise_bleu"] is None


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"sources": ["a"]}, "outputs for 2 items, but sources for 1"),
        ({"references": [["a"]] * 3}, "outputs for 2 items, but references for 3"),
        ({"outputs": [["a"], ["a", "b"]]}, r"outputs\[1\] has 2 texts, but outputs\[0\] has 1"),
        ({"sources": [], "outputs": [], "references": []}, "no items"),
        ({"outputs": [[], []]}, r"outputs\[0\] is empty"),
        ({"references": [["a"], []]}, r"references\[1\] is empty"),
        ({"references": [["a"], [None]]}, r"references\[1\] must hold only texts"),
        ({"sources": "ab"}, "sources must be a list of texts, not str"),
        ({"outputs": ["a", "b"]}, r"outputs\[0\] must be a list of texts, not str"),
        ({"references": "ab"}, "references must hold a list of texts for each item"),
        ({"tokenize": "spm"}, "tokenize must be one of none, 13a, intl, char"),
        ({"resamples": -1}, "resamples must be at least 0"),
        ({"seed": -1}, "seed must be at least 0"),
    ],
)
def test_bad_input_is_refused_by_name(change, message):
    good = {"sources": ["a", "b"], "outputs": [["a"], ["b"]], "references": [["a"], ["b"]]}
    with pytest.raises(DpageError, match=message):
        score(**good | change)


def test_metrics_import_nothing_slow():
    code = (
        "import sys, dpage.metrics.meaning, dpage.metrics.outputs;"
        "print({'torch', 'pandas', 'scipy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
