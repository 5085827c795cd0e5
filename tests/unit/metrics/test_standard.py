"""The scores that other papers give: sacrebleu's default BLEU, and ROUGE-L."""

import random
import subprocess
import sys

import pytest
import sacrebleu

from dpage.metrics import paired_difference, score
from dpage.metrics.summary import score_with_gaps

PIECES = ["a", "b", "B", " ", " ", " ", " ", ".", ",", "-", "1", "'", "&amp;", "\n", "<skipped>"]


@pytest.mark.parametrize("tokenize", ["none", "13a", "char"])
@pytest.mark.parametrize("items", [1, 200])
def test_standard_bleu_is_sacrebleus(tokenize, items):
    rng = random.Random(items)

    def texts(count):
        return ["a " + "".join(rng.choices(PIECES, k=20)) for _ in range(count)]

    outputs = [texts(2) for _ in range(items)]
    references = [texts(rng.randint(1, 3)) for _ in range(items)]
    outputs += [["a b c d", "a b"], ["a b-\nc d", "a"]]  # which 13a leaves alone, and joins
    references += [["a b c d e"], ["a bc d"]]
    result = score(texts(items + 2), outputs, references, tokenize=tokenize, standard=True)
    streams = list(zip(*([*row, None, None][:3] for row in references), strict=True))
    theirs = sacrebleu.BLEU(references=streams)
    expected = [theirs.corpus_score(column, None).score for column in zip(*outputs, strict=True)]
    assert result["sacrebleu"] == pytest.approx(expected) and min(expected) > 0
    assert result["sacrebleu_signature"] == str(theirs.get_signature())


@pytest.mark.parametrize(
    ("output", "references", "expected"),
    [
        ("The cat, sat!", ["the cat sat"], 1),
        ("a b c d", ["x", "a x c y d z"], 0.6),
        ("b a", ["a b"], 0.5),
        ("", ["..."], 0),
        ("cafe\u0301 noir", ["café thé"], 0.5),
        ("我喜欢猫", ["我爱猫"], 4 / 7),
    ],
)
def test_rouge_l(output, references, expected):
    found = score(["s"], [[output]], [references], standard=True)["rouge_l"]
    assert found == [pytest.approx(expected)]


def test_a_gap_is_no_output():
    outputs, references = [["a b c d", "a b c d"], ["x", None]], [["a b c d"], ["e f g h"]]
    result = score_with_gaps(["s", "t"], outputs, references, resamples=5, standard=True)
    assert (result["sacrebleu"][1], result["rouge_l"]) == (100, [0.5, 1])


def test_the_paired_test_covers_them():
    found = paired_difference(
        ["a b x y"], [["a b c d"]], [["a b x y"]], [["a b c d"]], standard=True
    )
    assert found["rouge_l"] == {"value": 0.5, "interval": [0.5, 0.5]}
    assert found["sacrebleu"]["value"] > 0 > found["self_bleu"]["value"]


def test_scoring_imports_no_torch():
    code = (
        "import sys, dpage.experiments.paper.steps.score, dpage.metrics.outputs;"
        "dpage.metrics.score(['a'], [['a']], [['a']], standard=True);"
        "sys.exit('torch' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
