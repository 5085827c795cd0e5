from itertools import product
from types import SimpleNamespace

import numpy as np
import pytest
import torch

from dpage.config.settings import Decoding
from dpage.data.arrays import Pairs, Ragged
from dpage.models.lstm.batch import make_batch
from dpage.models.lstm.beam import _extend, beam_search
from dpage.models.lstm.search import CELLS
from dpage.models.lstm.stepper import Stepper
from dpage.models.lstm.vocabulary import EOS, SPECIALS, UNK
from dpage.rewriting.distinct import distinct_outputs, separate_outputs

VARIANTS = [
    {},
    {"input_feeding": True},
    {"copying": True, "bidirectional": True},
    {"model": "vae"},
    {"lexicon": 2, "copying": True},
    {"model": "noise"},
    {"model": "seq2seq"},
]


@torch.no_grad()
def rescore(network, source, target, code):
    """By the training path, which shares no loop with the search."""
    zero = np.zeros(1, int)
    pair = Pairs(Ragged.of(source, [len(source)]), Ragged.of(target, [len(target)]), zero, zero)
    batch = make_batch(pair, zero, torch.device("cpu"))
    memory = network.encode(batch.sources, batch.source_lengths)
    return -network.losses(memory, batch, code[None, None]).item()


@torch.no_grad()
def run_beam(network, source, beam, best, limit):
    codes = network.codes(2, seed=1)
    memory = network.encode(torch.tensor([source] * 2), np.array([len(source)] * 2))
    stepper = Stepper(network, memory, codes[:, None], torch.tensor([limit] * 2), range(0))
    found = beam_search(stepper, beam, best)
    for code, rows, scores in zip(codes, found.ids.tolist(), found.scores, strict=True):
        outputs = zip(rows, scores, strict=True)
        yield code, [SimpleNamespace(ids=ids[: ids.index(EOS)], score=one) for ids, one in outputs]


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_wide_beam_equals_exhaustive_search(tiny, variant):
    network, source = tiny([("a b", "c")], **variant).network, [4, 6, 5]
    words = [UNK, *range(SPECIALS, SPECIALS + 3)]
    everything = [list(ids) for length in (1, 2, 3) for ids in product(words, repeat=length)]
    for code, found in run_beam(network, source, beam=100, best=12, limit=3):
        ranked = sorted(everything, key=lambda ids: -rescore(network, source, ids, code))
        assert [hypothesis.ids for hypothesis in found] == ranked[:12]


@pytest.mark.parametrize("variant", VARIANTS)
def test_rescoring_gives_a_narrow_beams_scores_back(tiny, variant):
    network, source = tiny(**variant).network, [4, 7, 5, 8]
    for code, found in run_beam(network, source, beam=4, best=4, limit=9):
        again = [rescore(network, source, hypothesis.ids, code) for hypothesis in found]
        assert [hypothesis.score for hypothesis in found] == pytest.approx(again, abs=1e-4)
        assert len({tuple(hypothesis.ids) for hypothesis in found}) == 4


def texts(model, sources, decoders=(0, 1, 2), best=3, **settings):
    found = model.candidates(sources, decoders, Decoding(**settings), best)
    return [[[candidate.text for candidate in row] for row in lists] for lists in found]


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("how", ["beam", "diverse"])
def test_a_source_decodes_the_same_alone_and_beside_a_long_one(tiny, variant, how):
    model = tiny(**variant).model
    together = texts(model, ["c d e " * 10, "a b", "e"], search=how)
    assert together[1] == texts(model, ["a b"], search=how)[0]


def test_a_noise_decoder_is_the_same_for_every_k(tiny):
    model = tiny(model="noise").model
    assert texts(model, ["a b c"], range(8))[0][:2] == texts(model, ["a b c"], range(2))[0]


def test_diverse_search_is_greedy_until_it_is_penalised(tiny):
    model = tiny().model
    greedy = texts(model, ["a b c"], [0], best=1, beam=1)[0][0]
    assert texts(model, ["a b c"], [0], search="diverse", diversity=0)[0][0] == greedy * 3
    apart = texts(model, ["a b c"], [0], search="diverse", diversity=100)[0][0]
    assert apart[:1] == greedy
    assert len(set(apart)) == 3


def test_sampling_follows_the_models_probabilities(tiny):
    model = tiny(model="seq2seq").model
    drawn = model.candidates(["a b"], [0], Decoding(search="sample"), 4000)[0][0]
    scores = [round(candidate.score, 3) for candidate in drawn]
    first, second = sorted(set(scores), reverse=True)[:2]
    ratio = scores.count(first) / scores.count(second)
    assert ratio == pytest.approx(np.exp(first - second), rel=0.3)
    assert drawn == model.candidates(["a b"], [0], Decoding(search="sample"), 4000)[0][0]


@pytest.mark.parametrize("words", [7, 64, 333])
def test_the_search_by_blocks_finds_the_best_continuations(words):
    torch.manual_seed(0)
    totals, scores = torch.randn(6, 3), torch.randn(6, 3, words)
    found, parents, tokens = _extend(totals, scores, 5)
    best, places = (totals[..., None] + scores).flatten(1).topk(5)
    assert torch.equal(found, best) and torch.equal(parents * words + tokens, places)


@pytest.mark.parametrize("variant", [{}, {"input_feeding": True}, {"lexicon": 2, "copying": True}])
def test_contrast_adds_the_patterns_log_posterior_and_ranks_by_the_sum(tiny, variant):
    built, texts = tiny(**variant), ["e d c b", "a b"]
    model, codes = built.model, built.network.pattern_codes()
    built.network.bias.data[UNK] = -100  # its text would not give its id back
    plain = model.candidates(texts, [2, 0], Decoding(beam=6), 6)
    found = model.candidates(texts, [2, 0], Decoding(beam=6, contrast=2.5), 3)
    for text, before, after in zip(texts, plain, found, strict=True):
        for pattern, beam, ranked in zip([2, 0], before, after, strict=True):
            expected = {}
            for output, score in beam:
                ids = built.vocabulary.encode_pair(text, output)
                each = torch.tensor([rescore(built.network, *ids, code) for code in codes])
                expected[output] = score + 2.5 * each.log_softmax(0)[pattern].item()
            best = sorted(expected, key=expected.get, reverse=True)[:3]
            assert dict(ranked) == pytest.approx({one: expected[one] for one in best}, abs=1e-3)
            assert [one.text for one in ranked] == best


def test_patterns_that_share_a_search_write_what_each_would_alone(tiny):
    model, sources = tiny().model, ["e d c b", "a b", "c"]
    settings = Decoding(beam=2, distinct=True, contrast=2.5)
    shared = separate_outputs(model, sources, [2, 0], settings)
    for place, pattern in enumerate([2, 0]):
        alone = distinct_outputs(model, sources, [pattern], settings)
        assert [row[place].text for row, _ in shared] == [one.text for (one,), _ in alone]


@pytest.mark.parametrize(("length", "beam"), [(1, 6), (10, 40)])
def test_contrast_keeps_within_the_memory_of_a_batch(tiny, monkeypatch, length, beam):
    model, sizes = tiny().model, []
    score = model.network.next_words

    def measured(memory, *others):
        scores = score(memory, *others)
        sizes.append(scores.numel() + memory.values.numel() + memory.keys.numel())
        return scores

    monkeypatch.setitem(CELLS, "cpu", 5000)
    monkeypatch.setattr(model.network, "next_words", measured)
    model.candidates(
        ["a b " * length, "c d " * length] * 30, [0, 1], Decoding(beam=beam, contrast=1), 1
    )
    assert 0 < max(sizes) <= 5000


def test_contrast_has_nothing_to_rank_where_the_search_finds_nothing(tiny):
    model = tiny().model
    model.network.bias.data[EOS] = -torch.inf
    assert model.candidates(["a b"], [0], Decoding(contrast=1), 3) == [[[]]]


def test_contrast_leaves_a_model_without_patterns_alone(tiny):
    model = tiny(model="seq2seq").model
    found = [model.candidates(["a b"], [0], Decoding(contrast=c), 3) for c in (0, 5)]
    assert found[0] == found[1]
