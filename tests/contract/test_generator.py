import pytest

import dpage
from dpage.config.settings import Decoding
from dpage.describe import pattern_facts
from dpage.models.store import load_model

pytestmark = pytest.mark.usefixtures("no_download")

TEXTS = ["we bought red cups", "maps", "</s> <pad> <unk> <mask>", "你好 🙂 {name}"]


@pytest.fixture(scope="module")
def model(folder):
    return load_model(folder, "cpu")


def test_each_decoder_lists_its_candidates_best_first(model):
    found = model.candidates(TEXTS, [2, 0], Decoding(), 3)
    assert [len(lists) for lists in found] == [2] * len(TEXTS)
    for candidates in (one for lists in found for one in lists):
        scores = [score for _, score in candidates]
        assert 1 <= len(scores) <= 3 and scores == sorted(scores, reverse=True) and scores[0] < 0


def test_decoders_come_in_the_order_asked(model):
    def best_scores(decoders):
        return [own[0].score for own in model.candidates(TEXTS[:1], decoders, Decoding(), 1)[0]]

    forwards = best_scores([0, 1])
    assert forwards[0] != forwards[1]
    assert best_scores([1, 0]) == pytest.approx(forwards[::-1], rel=1e-5)


def test_sampling_follows_its_seed(model):
    def drawn(seed):
        return model.candidates(TEXTS[:1], [0], Decoding(search="sample", seed=seed), 4)

    assert drawn(1) == drawn(1) != drawn(2)


def test_no_texts_give_no_candidates(model):
    assert model.candidates([], [0], Decoding(), 1) == []


def test_a_longer_text_has_more_tokens(model):
    assert 0 == model.length("") < model.length("cups") < model.length("we bought red cups")


def test_each_text_gets_one_record_in_order(folder):
    texts = [*TEXTS, "", "  "]
    results = list(dpage.load(folder).stream(texts, distinct=False))
    assert [result.source for result in results] == texts
    assert [len(result.paraphrases) for result in results[:4]] == [3] * 4
    assert not any(results[-1].paraphrases)


def test_inspect_describes_each_pattern(folder):
    facts = pattern_facts(folder, ["we bought red cups"])
    assert [one["pattern"] for one in facts] == [1, 2, 3]
    assert sum(one["share"] for one in facts) == pytest.approx(1, abs=1e-3)
