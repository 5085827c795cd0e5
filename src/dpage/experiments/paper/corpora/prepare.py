"""Reading or generating any kind of corpus, and writing its splits."""

from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np

from dpage.config.corpus import RealCorpus
from dpage.data.prepare import Raw, prepare, write_splits
from dpage.data.split import SPLITS
from dpage.experiments.paper.corpora import published
from dpage.experiments.paper.corpora.bible import bible
from dpage.experiments.paper.corpora.settings import Corpus, Synthetic
from dpage.experiments.paper.corpora.synthetic import generate
from dpage.experiments.paper.corpora.toy import toy


def prepare_corpus(corpus: Corpus, out: Path, downloads: Path) -> dict[str, Any]:
    dropped: Counter[str] = Counter()
    match corpus.kind:
        case "file":
            return prepare(corpus, out)
        case "ppdb":
            raw = published.ppdb(corpus, downloads, dropped)
        case "paralex":
            raw = published.paralex(corpus, downloads, dropped)
        case "prakash":
            raw = published.prakash(corpus, downloads, dropped)
        case "meteor":
            raw = published.meteor(corpus, downloads, dropped)
        case "bible":
            raw = bible(corpus, downloads, dropped)
        case "toy":
            raw = toy(corpus)
        case _:
            by_sources = RealCorpus(seed=corpus.seed)
            return write_splits(_generated(corpus), corpus.kind, by_sources, dropped, out)
    return write_splits(raw, corpus.kind, corpus, dropped, out)


def _generated(corpus: Synthetic) -> Raw:
    names, parts = generate(corpus)
    examples = [example for name in SPLITS for example in parts[name]]
    ends = np.cumsum([len(parts[name]) for name in SPLITS])
    return Raw(
        ((source, target) for source, target, _ in examples),
        label_names=names,
        labels=[pattern for _, _, pattern in examples],
        splits=dict(zip(SPLITS, np.split(np.arange(len(examples)), ends[:-1]), strict=True)),
    )
