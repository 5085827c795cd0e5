from pathlib import Path
from types import SimpleNamespace

import pytest


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def prepared(tmp_path):
    """Prepares a corpus, checks what must hold of every corpus, and gives stats and splits."""
    from dpage.data.prepare import read_labels, read_split
    from dpage.data.split import SPLITS
    from dpage.experiments.paper.corpora.prepare import prepare_corpus

    def prepared(corpus):
        out = tmp_path / "my runs"
        stats = prepare_corpus(corpus, out, tmp_path / "downloads")
        splits = {name: list(read_split(out, name)) for name in SPLITS}
        assert stats["read"] == sum(stats["pairs"].values()) + sum(stats["dropped"].values())
        for name, pairs in splits.items():
            sources = [source for source, _ in pairs]
            runs = sum(a != b for a, b in zip(sources, [None, *sources], strict=False))
            assert stats["pairs"][name] == len(set(pairs)) == len(pairs)
            assert stats["sources"][name] == len(set(sources)) == runs
        everything = sorted(pair for pairs in splits.values() for pair in pairs)
        labels = {name: read_labels(out, name) for name in SPLITS}
        return SimpleNamespace(**splits, stats=stats, pairs=everything, labels=labels, folder=out)

    return prepared


@pytest.fixture
def samples():
    """Excerpts of other people's corpora, which are kept beside the checkout, not in it."""
    folder = Path(__file__).parents[4] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("no corpus samples beside this checkout")
    return folder
