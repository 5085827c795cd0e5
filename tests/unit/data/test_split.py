import json

import pytest

from dpage.config.corpus import PairFile
from dpage.errors import DpageError
from dpage.experiments.paper.corpora.settings import SynScale, Toy


@pytest.fixture
def corpus(write):
    """100 clusters of three texts, each a paraphrase of the other two: 600 pairs, 300 sources."""
    lines = [f"t{n} {a}\tt{n} {b}\n" for a in "xyz" for b in "xyz" if a != b for n in range(100)]
    path = write("pairs.tsv", "".join(lines + lines[:7]) + "\n")
    return lambda **settings: PairFile(path=str(path), **settings)


def sources(pairs):
    return {source for source, _ in pairs}


def test_split_by_pairs_reports_its_overlap(prepared, corpus):
    data = prepared(corpus(split="pairs", test=100, valid=50, train=300))
    assert data.stats["pairs"] == {"train": 300, "valid": 50, "test": 100}
    assert data.stats["dropped"] == {
        "empty row": 1,
        "duplicate": 7,
        "over the cap on training pairs": 150,
    }
    assert len(set(data.pairs)) == 450
    test, trained = sources(data.test), {text for pair in data.train for text in pair}
    assert data.stats["overlap"] == {
        "sources": len(test & sources(data.train)) / len(test),
        "either_side": len(test & trained) / len(test),
        "reversed": sum(pair[::-1] in data.train for pair in data.test) / 100,
    }
    assert json.loads((data.folder / "stats.json").read_bytes()) == data.stats


def test_split_by_sources_leaks_nothing(prepared, corpus):
    data = prepared(corpus(test=30, valid=20))
    assert (len(sources(data.test)), len(sources(data.valid)), len(data.test)) == (30, 20, 60)
    assert not sources(data.test + data.valid) & {text for pair in data.train for text in pair}
    assert not sources(data.test) & {text for pair in data.valid for text in pair}
    assert set(data.stats["overlap"].values()) == {0}


def test_the_cap_takes_whole_sources(prepared, corpus):
    whole, capped = prepared(corpus()), prepared(corpus(train=101))
    assert capped.test == whole.test
    assert len(capped.train) in (100, 101)
    assert capped.train == [pair for pair in whole.train if pair[0] in sources(capped.train)]


@pytest.mark.parametrize("split", ["pairs", "sources"])
def test_the_seed_decides_the_split(prepared, corpus, split):
    first, again, other = (prepared(corpus(split=split, seed=seed)) for seed in (1, 1, 2))
    assert first == again
    assert sources(first.test) != sources(other.test)
    assert first.train != sorted(first.train)


@pytest.mark.parametrize(("count", "held_out"), [(1, 0), (19, 0), (20, 1), (200, 10)])
def test_automatic_sizes(prepared, count, held_out):
    counts = prepared(Toy(sources=count)).stats["sources"]
    assert counts == {"train": count - 2 * held_out, "valid": held_out, "test": held_out}


def test_automatic_sizes_are_capped(prepared, write):
    path = write("many.tsv", "".join(f"s{n}\tt{n}\n" for n in range(41_000)))
    counts = prepared(PairFile(path=str(path))).stats["pairs"]
    assert counts == {"train": 38_000, "valid": 2000, "test": 1000}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"test": 290, "valid": 10}, "has 300 sources, too few"),
        ({"split": "pairs", "test": 600}, "has 600 pairs, too few"),
        ({"test": 280, "valid": 10}, "no training pair is left"),
        ({"common_words": 1}, r"no pairs \(.*uncommon word: 607"),
    ],
)
def test_sizes_that_cannot_be_met(prepared, corpus, settings, message):
    with pytest.raises(DpageError, match=message):
        prepared(corpus(**settings))


def test_common_words(prepared, write):
    data = prepared(PairFile(path=str(write("a.tsv", "a b\tb a\na\tb\na\trare")), common_words=2))
    assert data.pairs == [("a", "b"), ("a b", "b a")]


def test_odd_texts_come_back_whole(prepared, write):
    pairs = [("a\u2028b", "c\x85d\fe"), ("null", "007"), ("語", '"')]
    path = write("a.tsv", "\n".join(map("\t".join, pairs)))
    assert prepared(PairFile(path=str(path))).pairs == pairs


def test_a_folder_keeps_nothing_of_an_earlier_corpus(prepared, corpus):
    prepared(SynScale(train=5, valid=1, test=1))
    names = {path.name for path in prepared(corpus()).folder.iterdir()}
    assert names == {"train.tsv", "valid.tsv", "test.tsv", "stats.json"}
