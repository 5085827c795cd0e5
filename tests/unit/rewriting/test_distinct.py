import math
from itertools import product
from random import Random

import pytest

import dpage
from dpage import DpageError
from dpage.config.settings import FOR_USERS, Decoding
from dpage.models.base import Candidate
from dpage.rewriting.distinct import UNUSABLE, choose, distinct_outputs, penalty, separate_outputs


def chosen(source, *lists, keep=(), **settings):
    candidates = [[Candidate(*entry) for entry in scored.items()] for scored in lists]
    outputs, costs = choose(source, keep, candidates, Decoding(**settings))
    return [o.text + "?" * (cost >= UNUSABLE) for o, cost in zip(outputs, costs, strict=True)]


def test_a_shared_favourite_goes_to_the_decoder_that_needs_it_most():
    assert chosen("s", {"x": -1, "y": -1.1}, {"x": -1.5, "z": -9}) == ["y", "x"]


def test_the_source_in_any_case_or_spacing_and_the_empty_text_are_passed_over():
    assert chosen("Hi, you", {"hi , YOU": -1, " ": -2, "Hello": -3}) == ["Hello"]


def test_the_source_in_another_unicode_form_is_no_new_text():
    assert chosen("le caf\u00e9", {"le cafe\u0301": -1, "un cafe\u0301": -9}) == ["un cafe\u0301"]
    assert chosen("s", {"x": -1, "Zoe\u0308": -9}, keep=["Zo\u00eb"]) == ["Zoe\u0308"]


def test_a_change_of_punctuation_is_no_new_text():
    beam = {"He went; I came.": -1, "He left, I came": -2, "He left; I came.": -3, "…": -4, "$": -5}
    assert chosen("He went, I came.", beam, beam) == ["He left, I came", "$"]


def test_one_beam_gives_its_best_in_order():
    assert chosen("s", *[{"a": -1, "s": -2, "b": -3, "c": -4, "d": -5}] * 3) == ["a", "b", "c"]


def test_what_must_repeat_is_flagged():
    assert chosen("s", {"x": -1}, {"x": -2, "s": -3}) == ["x", "x?"]


def test_a_candidate_that_keeps_the_name_beats_any_that_loses_it():
    assert chosen("see Zorb", {"look": -1, "view Zorb": -30}, keep=["Zorb"]) == ["view Zorb"]


def test_half_a_character_ranks_last_unless_the_source_has_one():
    beam = {"a\ufffd": -1, "b": -30}
    assert (chosen("s", beam), chosen("s\ufffd", beam)) == (["b"], ["a\ufffd"])


def test_pooling_picks_what_the_beams_agree_on_and_gives_it_to_who_likes_it_best():
    first = {"own": -1, "x": -1.2, "y": -1.4}
    second = {"mine": -1, "x": -1.5, "y": -1.1}
    assert chosen("s", first, second) == ["own", "mine"]
    assert chosen("s", first, second, pooled=True) == ["x", "y"]
    assert chosen("s", second, first, pooled=True) == ["y", "x"]


def test_a_pooled_output_still_comes_from_its_decoders_own_beam():
    assert chosen("s", {"x": -1, "y": -1.1}, {"z": -9}, pooled=True) == ["x", "z"]


def test_pooling_changes_nothing_for_one_beam():
    beams = [{"a b": -1, "s": -2, "b": -1.2, "c": -4, "d": -5}] * 3
    assert chosen("s", *beams, pooled=True, length_penalty=0.3) == ["b", "a b", "c"]


def test_cutting_and_padding_can_be_penalised():
    beam = {"the time": -1, "the time to do it": -1.2, "a time to act": -1.8}
    assert chosen("the time to do", beam) == ["the time"]
    assert chosen("the time to do", beam, length_penalty=0.5) == ["the time to do it"]
    assert chosen("the time to do", beam, cut_penalty=1) == ["a time to act"]


@pytest.mark.parametrize("model", ["dpage", "seq2seq"])
def test_k_outputs_differ_even_from_an_untrained_model(tiny, model):
    sources = ["a", "b c", "zorblat", "<unk> a"]
    decoders = [0] * 6 if model == "seq2seq" else range(6)
    generator = tiny(model=model, patterns=6).model
    results = distinct_outputs(generator, sources, decoders, Decoding(**FOR_USERS, beam=1))
    for source, (outputs, repeated) in zip(sources, results, strict=True):
        texts = [output.text for output in outputs]
        assert len({source, "", *texts}) == 8
        assert not any(repeated)
        assert "<unk>" in source or "<unk>" not in " ".join(texts)


def test_unseen_names_and_numbers_survive_with_case_and_punctuation(trained):
    (outputs,) = dpage.load(trained).paraphrase(["Ólafur bought 31,415.9 maps."])
    assert set(outputs) == {"Ólafur purchased 31,415.9 maps.", "The 31,415.9 maps went to Ólafur!"}


def test_blank_lines_stay_blank_and_in_place(trained):
    first, blank, last = dpage.load(trained).paraphrase(["hi", "  ", "bye"])
    assert blank == ["", ""]
    assert all("hi" in text for text in first) and all("bye" in text for text in last)


def test_chosen_patterns_come_in_the_order_asked(trained):
    model, texts = dpage.load(trained), ["Ann bought 12 cups."]
    assert model.paraphrase(texts, [2, 1])[0] == model.paraphrase(texts)[0][::-1]


def test_a_stream_is_read_only_as_far_as_needed(trained):
    lines = iter(["Ann bought 12 cups."] * 100)
    next(dpage.load(trained).stream(lines, chunk=10))
    assert len(list(lines)) == 90


def test_a_fault_comes_after_the_results_before_it(trained):
    results = dpage.load(trained).stream(["fine", "x " * 2000], name="in.txt")
    assert next(results).source == "fine"
    with pytest.raises(DpageError, match=r"in.txt, line 2: .* over the limit of 1,000"):
        next(results)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"texts": "one text"}, "list of texts"),
        ({"texts": [None]}, "line 1: expected a string"),
        ({"texts": [], "patterns": [0]}, "among 1 to 2"),
        ({"texts": [], "beam": 257}, "beam: .* 256"),
        ({"texts": [], "bean": 2}, "did you mean beam"),
    ],
)
def test_wrong_arguments_are_named(trained, arguments, message):
    with pytest.raises(DpageError, match=message):
        dpage.load(trained).paraphrase(**arguments)


def test_decoders_asked_separately_avoid_the_source_but_may_agree():
    class Same:
        def rare_words(self, text):
            return []

        def candidates(self, texts, decoders, settings, best):
            beam = [Candidate("s", -1), Candidate("x", -2), Candidate("y", -3)]
            return [[beam for _ in decoders] for _ in texts]

    found = separate_outputs(Same(), ["s", "x"], [0, 1], Decoding(distinct=True))
    assert [[one.text for one in row] for row, _ in found] == [["x", "x"], ["s", "s"]]


def test_decoders_asked_separately_share_the_first_search_and_widen_alone():
    asked = []

    class Stubborn:
        """In a narrow beam, decoder 1 only copies the text "s"."""

        def rare_words(self, text):
            return []

        def candidates(self, texts, decoders, settings, best):
            asked.append((list(texts), list(decoders), best))
            return [
                [
                    [Candidate("s" if (t, d, best) == ("s", 1, 10) else f"{t} {d}", -1)]
                    for d in decoders
                ]
                for t in texts
            ]

    found = separate_outputs(Stubborn(), ["r", "s"], [0, 1], Decoding(distinct=True, pooled=True))
    assert [[one.text for one in row] for row, _ in found] == [["r 0", "r 1"], ["s 0", "s 1"]]
    assert asked == [(["r", "s"], [0, 1], 10), (["s"], [1], 20)]


@pytest.mark.parametrize("pooled", [False, True])
def test_the_choice_is_the_cheapest_of_all_ways_to_give_each_decoder_its_own_text(pooled):
    random, settings = Random(0), Decoding(cut_penalty=1, length_penalty=0.3, pooled=pooled)
    texts = [" ".join(words) for size in (1, 2, 3) for words in product("abc", repeat=size)][:14]

    def cost(text, own):
        mean = math.log(sum(math.exp(one.get(text, -math.inf)) for one in beams) / 3)
        score = 0.01 * own[text] + 0.99 * mean if pooled else own[text]
        return penalty(("a", "b"), text.split(), settings) - score

    for _ in range(40):
        beams = [{text: -3 * random.random() for text in random.sample(texts, 6)} for _ in range(3)]
        ways = (way for way in product(*beams) if len({"a b", *way}) == 4)
        best = min(ways, key=lambda way: sum(map(cost, way, beams)))
        assert chosen("a b", *beams, **settings.model_dump()) == list(best)
