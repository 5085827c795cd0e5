"""Finding rewrites that are more like another label's examples than their own label's."""

import logging
from array import array
from collections.abc import Iterable

import numpy as np
from scipy.sparse import csr_array

from dpage.augmenting.annotations import unannotated
from dpage.augmenting.table import Example
from dpage.text.words import words

log = logging.getLogger(__name__)

NGRAM = 4  # characters, so that `charge` and `charged` have something in common


def features(text: str) -> list[str]:
    """Each of the text's words, and each of their character n-grams, once."""
    marked = [f" {word} " for word in words(unannotated(text))]
    ngrams = [word[at : at + NGRAM] for word in marked for at in range(len(word) - NGRAM + 1)]
    return list(dict.fromkeys(marked + ngrams))


class LabelFilter:
    """The labelled examples as TF-IDF vectors. Nearness is the cosine to a label's nearest one."""

    def __init__(self, examples: Iterable[Example]) -> None:
        self.ids: dict[str, int] = {}
        self.labels: dict[str, int] = {}
        columns, ends, label_of = array("i"), array("q", [0]), array("i")
        for _, text, label in examples:
            if label and (own := features(text)):
                columns.extend(self.ids.setdefault(feature, len(self.ids)) for feature in own)
                ends.append(len(columns))
                label_of.append(self.labels.setdefault(label, len(self.labels)))
        if len(self.labels) < 2:
            log.warning("dpage: warning: label has no effect: the rows have no two labels")
        self.label_of, at = np.asarray(label_of), np.asarray(columns)
        self.weights = np.log((1 + len(label_of)) / (1 + np.bincount(at))) + 1
        vectors = csr_array((self.weights[at], at, ends), (len(label_of), len(self.ids)))
        vectors.data /= np.repeat(np.sqrt(vectors.power(2).sum(axis=1)), np.diff(ends))
        self.by_feature = vectors.T.tocsr()  # [features, examples]

    def nearer_to_another(self, text: str, label: str) -> bool:
        """False for a tie, and for a text with no label."""
        if label not in self.labels:
            return False
        known = [self.ids[feature] for feature in features(text) if feature in self.ids]
        # [examples]. Dividing by the text's own length would change no comparison.
        nearness = self.weights[known] @ self.by_feature[known]
        return bool(nearness.max() > nearness[self.label_of == self.labels[label]].max() + 1e-9)
