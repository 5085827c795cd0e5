"""An accent is the same to every metric, composed with its letter (NFC) or not (NFD)."""

from unicodedata import normalize

import pytest

from dpage import metrics
from dpage.metrics.tokens import TOKENIZERS

COMPOSED = normalize("NFC", "le café est fermé ce matin")
APART = normalize("NFD", COMPOSED)


def test_an_output_matches_its_reference_in_the_other_form():
    assert metrics.bleu([[COMPOSED]], [[APART]]) == [1.0]
    assert metrics.confusion([[APART]], [[COMPOSED]]) == [[1.0]]


@pytest.mark.parametrize("tokenize", TOKENIZERS)
def test_no_metric_tells_the_forms_apart(tokenize):
    def measured(other):
        sources, references = [other, "le café"], [[other], ["un thé", other]]
        outputs, options = [[COMPOSED, other], [other, COMPOSED.upper()]], {"tokenize": tokenize}
        return [
            metrics.score(sources, outputs, references, **options),
            metrics.sari(sources, outputs, references, **options),
            metrics.distinct(outputs, 2, **options),
            metrics.jd(outputs, **options),
        ]

    assert measured(APART) == measured(COMPOSED)
