from types import SimpleNamespace

import pytest
from improvised import improvised

from dpage import DpageError, Paraphraser
from dpage.config.settings import RunSettings
from dpage.models.base import Candidate
from dpage.rewriting.meaning.check import MeaningCheck
from dpage.rewriting.printing import readable_rewrites

SOURCE = "We bought 2 cups."


def paraphraser(*beams):
    """Each beam maps a decoder's candidates, best first, to what the judge makes of them."""
    lists = [
        [Candidate(text, -1.0 - rank / 10) for rank, text in enumerate(beam)] for beam in beams
    ]
    model = SimpleNamespace(
        settings=RunSettings(patterns=len(beams)),
        length=len,
        rare_words=lambda _: [],
        candidates=lambda texts, decoders, *_: [[lists[d] for d in decoders] for _ in texts],
    )
    check, scores = MeaningCheck(), {text: beam[text] for beam in beams for text in beam}
    check.judge = lambda pairs: [scores.get(text, 0.0) for _, text in pairs]
    return Paraphraser(model, check=check, names=["swaps words", "reorders"][: len(beams)])


def record(model, text=SOURCE, patterns=None, **options):
    return model.record(next(model.stream([text], patterns, **options)))


def test_a_pattern_whose_candidates_all_fail_is_left_out():
    model = paraphraser({"We sold 2 cups.": 0.1, "We got 3 cups.": 1}, {"2 cups were bought.": 0.9})
    assert record(model) == {
        "source": SOURCE,
        "paraphrases": ["2 cups were bought."],
        "patterns": [2],
        "names": ["reorders"],
        "meaning": [0.9],
    }
    printed = readable_rewrites(next(model.stream([SOURCE])), [1, 2], model.names)
    assert printed == f"{SOURCE}\n  2  reorders     2 cups were bought."


def test_no_two_patterns_give_one_wording():
    model = paraphraser({"We got 2 cups.": 0.9, "We got 2 mugs.": 0.8}, {"We got the 2 cups!": 1})
    assert record(model)["paraphrases"] == ["We got 2 mugs.", "We got the 2 cups!"]


def test_of_two_sound_rewrites_the_bolder_wins():
    model = paraphraser({"We bought 2 mugs.": 0.95, "We got 2 mugs.": 0.95})
    assert record(model)["paraphrases"] == ["We got 2 mugs."]


@pytest.mark.parametrize(
    ("text", "beam", "reason"),
    [
        (SOURCE, {"So, we bought the 2 cups!": 1}, "no other wording"),
        (SOURCE, {"We sold 2 cups.": 0.25, "We got 3 cups.": 1}, "may change the meaning; try"),
        (SOURCE, {"We never got 2 cups.": 1}, "changes a negation"),
        ("12345", {"1": 1}, "no words"),
        ("  ", {"x": 1}, "no words"),
    ],
)
def test_with_no_rewrite_left_it_says_why(text, beam, reason):
    found = record(paraphraser(beam), text)
    assert found["paraphrases"] == found["patterns"] == found["meaning"] == []
    assert reason in found["reason"]


def test_a_min_meaning_of_0_turns_off_the_check_and_nothing_else():
    model = paraphraser({SOURCE: 1, "We never got 2 cups.": 1}, {"We never got 2 cups!": 1})
    assert len(record(model, min_meaning=0)["paraphrases"]) == 1


def test_without_distinct_a_pattern_gives_its_own_best_even_the_source():
    model = paraphraser({"We got 3 cups.": 1}, {SOURCE: 1, "We got 2 cups.": 1})
    assert record(model, patterns=["reorders", 1], distinct=False)["paraphrases"] == [
        SOURCE,
        "We got 3 cups.",
    ]


def test_an_unknown_pattern_is_refused_with_the_names():
    with pytest.raises(DpageError, match="among 1 to 2, or swaps words, reorders"):
        paraphraser({}, {}).paraphrase([], ["shortens"])


def searched(beams, texts=("we bought cups",), names=(), **options):
    """The rewrites; each search, as its texts, decoders and beam; and what was judged."""
    model = improvised(lambda text, k: beams[k], len(beams), checked=True, names=names)
    search, check, searches, judged = model.model.candidates, model.check, [], []

    def candidates(texts, decoders, settings, best):
        searches.append((len(texts), list(decoders), settings.beam))
        return search(texts, decoders, settings, best)

    model.model.candidates = candidates
    model.check = lambda pairs: judged.extend(text for _, text in pairs) or check(pairs)
    return model.paraphrase(texts, **options)[0], searches, judged


def test_the_beam_widens_only_for_a_pattern_with_nothing_and_judging_stops_at_a_pass():
    easy, hard = ["we got cups", "we took cups"], ["wrong cups", "wrong mugs", "our mugs", "no"]
    given, searches, judged = searched([easy, hard])
    assert given == ["we got cups", "our mugs"]
    assert searches == [(1, [0, 1], 2), (1, [1], 5)]
    assert judged == ["we got cups", "wrong cups", "wrong mugs", "our mugs"]
    assert searched([easy, hard], beam=1)[:2] == (["we got cups"], [(1, [0, 1], 1)])


def test_a_pattern_that_is_asked_twice_gives_two_rewrites():
    given, _, _ = searched([["we got cups", "wrong cups", "we took cups"]], patterns=[1, 1])
    assert given == ["we got cups", "we took cups"]


def test_a_mended_typo_is_no_rewrite():
    beam = ["did you receive it", "did you get it"]
    assert searched([beam], ["did u recieve it"])[0] == ["did you get it"]


def test_swapping_words_takes_a_new_word():
    beam = ["cups we bought", "we purchased cups"]
    assert searched([beam], names=["swaps words"])[0] == ["we purchased cups"]
    assert searched([beam[:1]], names=["reorders"])[0] == ["cups we bought"]


def test_no_three_rewrites_share_a_new_opening():
    ends = ("bought", "taken", "paid for")
    assert len(searched([[f"cups were {end}"] for end in ends])[0]) == 2
    assert len(searched([[f"we bought cups {end}"] for end in ends])[0]) == 3
