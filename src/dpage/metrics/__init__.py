"""Fidelity and diversity of K decoders' outputs.

Everywhere, `outputs[i]` holds the K outputs of item i, and `references[i]` its references.
"""

from dpage.metrics.agreement import agreement
from dpage.metrics.bleu import bleu
from dpage.metrics.confusion import confusion, recovered
from dpage.metrics.distinct import distinct
from dpage.metrics.jd import jd
from dpage.metrics.labels import label_recovery
from dpage.metrics.sari import sari
from dpage.metrics.summary import paired_difference, score

__all__ = [
    "agreement",
    "bleu",
    "confusion",
    "distinct",
    "jd",
    "label_recovery",
    "paired_difference",
    "recovered",
    "sari",
    "score",
]
