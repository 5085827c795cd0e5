"""A small phrase grammar, so that the whole study can run without a download."""

import random
from itertools import product

from dpage.data.prepare import Raw
from dpage.experiments.paper.corpora.settings import Toy

# Each word of a source, with a synonym.
_ADJECTIVES = {"big": "large", "small": "little", "quick": "fast", "quiet": "silent",
               "happy": "glad", "tired": "weary", "clever": "smart", "odd": "strange"}  # fmt: skip
_PEOPLE = {"child": "kid", "doctor": "physician", "student": "pupil", "author": "writer",
           "cook": "chef", "friend": "pal", "guest": "visitor", "boss": "chief"}  # fmt: skip
_VERBS = {"bought": "purchased", "fixed": "mended", "found": "located", "picked": "selected",
          "moved": "shifted", "sent": "mailed", "cleaned": "washed", "kept": "saved"}  # fmt: skip
_THINGS = {"car": "vehicle", "sofa": "couch", "gift": "present", "boat": "ship",
           "rug": "carpet", "picture": "photo", "cup": "mug", "bike": "bicycle"}  # fmt: skip
_SYNONYMS = _ADJECTIVES | _PEOPLE | _VERBS | _THINGS

_SOURCE = "the {0} {1} {2} the {3}"
_REWRITES = (
    "the {4} {5} {2} the {3}",
    "the {0} {1} {6} the {7}",
    "the {3} was {2} by the {0} {1}",
    "the {1} who is {0} {2} the {3}",
)


def toy(corpus: Toy) -> Raw:
    """Give each source two to four of the four rewrites, as uneven as a real corpus."""
    rng = random.Random(corpus.seed)
    pairs = []
    for words in rng.sample(list(product(_ADJECTIVES, _PEOPLE, _VERBS, _THINGS)), corpus.sources):
        slots = [*words, *(_SYNONYMS[word] for word in words)]
        for rewrite in rng.sample(_REWRITES, rng.randint(2, 4)):
            pairs.append((_SOURCE.format(*slots), rewrite.format(*slots)))
    return Raw(pairs)
