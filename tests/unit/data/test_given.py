"""Splits that come with a corpus, and several references for a source."""

import json
from collections import Counter

import pytest

from dpage import DpageError, PairFile
from dpage.data.pairs import read_pairs
from dpage.data.prepare import prepare, read_split

TRAIN = [(f"the cat {i}", f"a cat {i}") for i in range(40)]
VALID = [("the dog", "a dog"), ("the cat 1", "one cat")]
TEST = [("z z", "y y"), ("the cat 0", "a cat 0"), ("z z", "x x"), ("z z", "x x")]


def tsv(rows):
    return "".join("\t".join(row) + "\n" for row in rows)


@pytest.fixture
def split(write, tmp_path):
    def split(rows=TRAIN, **keys):
        file = PairFile(path=str(write("train.tsv", tsv(rows))), **keys)
        stats = prepare(file, tmp_path / "out")
        assert stats["read"] == sum(stats["pairs"].values()) + sum(stats["dropped"].values())
        return stats, *(list(read_split(tmp_path / "out", name)) for name in stats["pairs"])

    return split


def labelled(**parts):
    rows = [(*pair, name) for name, pairs in parts.items() for pair in pairs]
    return [("source", "target", "Split"), *rows]


@pytest.mark.parametrize("by_column", [False, True])
def test_given_splits_stay_as_they_are_and_their_overlap_is_told(split, write, caplog, by_column):
    if by_column:
        stats, *splits = split(labelled(TEST=TEST, train=TRAIN, dev=VALID))
    else:
        valid, test = write("v.tsv", tsv(VALID)), write("t.tsv", tsv(TEST))
        stats, *splits = split(valid_path=str(valid), test_path=str(test))
    assert splits == [TRAIN, VALID, TEST]
    assert stats["split"] == "given" and stats["overlap"]["sources"] == 0.5
    assert stats["shared_sources"] == {"train_valid": 1, "train_test": 1, "valid_test": 0}
    assert "1 of the test sources is also in train" in caplog.text
    assert "also in valid" not in caplog.text


def test_a_missing_split_comes_from_training_which_is_grouped_by_source(split):
    again = ("the cat 0", "that cat")
    _, train, valid, test = split(labelled(train=[*TRAIN, again], test=TEST), valid=3)
    assert test == TEST and sorted(train + valid) == sorted([*TRAIN, again])
    assert len(dict(valid)) == 3 and not dict(valid).keys() & dict(train).keys()
    part = train if again in train else valid
    assert part[:2] == [TRAIN[0], again]


def test_keeping_one_split_splits_it_anew(split, write):
    rows = labelled(train=TRAIN, test=TEST)
    stats, *splits = split(rows, keep=["split=train"])
    assert stats["split"] == "sources" and {pair for one in splits for pair in one} == set(TRAIN)
    assert split(rows, keep=["split=train"], test_path=str(write("t.tsv", tsv(VALID))))[3] == VALID


@pytest.mark.parametrize(
    ("rows", "keys", "message"),
    [
        (labelled(train=TRAIN, tset=TEST), {}, "train.tsv, line 42: the column 'Split' holds 'ts"),
        (labelled(test=TEST), {}, "no row has train"),
        (labelled(train=TRAIN, test=TEST), {"test": 5}, "leave out the key test"),
        (labelled(train=TRAIN, test=TEST), {"common_words": 5}, "leave out the key common_words"),
        (labelled(train=TRAIN, test=TEST), {"valid": 40}, "too few to hold out 40"),
        (labelled(train=TRAIN, test=TEST), {"test_path": "t.tsv"}, "line 42: this row belongs"),
        (TRAIN, {"test_path": "none.tsv"}, "none.tsv"),
        (TRAIN, {"test_path": ["t.tsv", "t.tsv", "train.tsv"]}, "2 lines but train.tsv has 40"),
    ],
)
def test_a_fault_is_named(split, write, monkeypatch, rows, keys, message):
    monkeypatch.chdir(write("t.tsv", tsv(VALID)).parent)
    with pytest.raises(DpageError, match=message):
        split(rows, **keys)


def test_several_references_read_alike_in_every_format(split, write):
    rows = [("a b", "c d", ""), ("e f", "g h", "i j")]
    names, expected = ("source", "reference1", "reference2"), [("a b", "c d")]
    expected += [("e f", "g h"), ("e f", "i j")]
    objects = [{n: cell for n, cell in zip(names, row, strict=True) if cell} for row in rows]
    parallel = [str(write(n, tsv([row[i]] for row in rows))) for i, n in enumerate(names)]
    files = [
        PairFile(path=str(write("r.tsv", tsv([names, *rows])))),
        PairFile(path=str(write("r.json", json.dumps(objects)))),
        PairFile(path=parallel[0], target_path=parallel[1:]),
    ]
    for file in files:
        assert list(read_pairs(file, dropped := Counter())) == expected and not dropped
    assert split(test_path=parallel)[3] == expected
    one = files[0].model_copy(update={"target_column": "reference2"})
    assert list(read_pairs(one, Counter())) == [("e f", "i j")]
