"""How many outputs keep a name or a number that the model has never seen.

Run it as `python -m dpage.bench.names MODEL`, on a model from `dpage train`. In each held-out
source, the rarest word that all its references keep is replaced: by a made-up name, then by a
random number. Sources whose only such words are among the commonest are passed over.
"""

import json
import random
import re
import sys
from collections import Counter
from pathlib import Path
from statistics import fmean

from dpage.api import load
from dpage.data.prepare import read_items
from dpage.models.layout import texts_folder

COMMON = 100
WORD = re.compile(r"\w+")


def kept_shares(folder: Path, seed: int = 0) -> dict[str, float]:
    sources, references = read_items(texts_folder(folder), "test")
    counts = Counter(word for source in sources for word in WORD.findall(source))
    common = {word for word, _ in counts.most_common(COMMON)}
    places = []
    for source, targets in zip(sources, references, strict=True):
        kept = [set(WORD.findall(target)) - common for target in targets]
        if words := [word for word in WORD.findall(source) if all(word in one for one in kept)]:
            places.append((source, min(words, key=counts.__getitem__)))

    draw, model = random.Random(seed), load(folder)
    syllables = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeioué"]
    inventions = {
        "names": ["".join(draw.choices(syllables, k=4)).title() for _ in places],
        "numbers": [str(draw.randrange(10**4, 10**7)) for _ in places],
    }
    shares: dict[str, float] = {"sources": len(places)}
    for kind, new in inventions.items():
        texts = [
            re.sub(rf"\b{old}\b", word, text) for (text, old), word in zip(places, new, strict=True)
        ]
        for suffix, distinct in (("", True), ("_without_distinct", False)):
            rows = zip(new, model.paraphrase(texts, distinct=distinct), strict=True)
            shares[kind + suffix] = fmean(
                word in WORD.findall(o) for word, row in rows for o in row
            )
    return shares


if __name__ == "__main__":
    print(json.dumps(kept_shares(Path(sys.argv[1]))))
