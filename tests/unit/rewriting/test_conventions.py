from pathlib import Path
from unicodedata import normalize

import pytest
from improvised import improvised, one

import dpage
from dpage.text.conventions import Conventions

TOKENISED = Conventions.of(["how do i swim ?"] * 18 + ["i ca n't , sadly ."] * 2)
TREEBANK = Conventions.of(["what is `` it '' ?", *["how do i swim ?"] * 19])
WRITTEN = Conventions.of(["How do I swim?", "I like it, really."] * 10)


def test_a_corpus_shows_its_conventions_only_if_it_keeps_to_them():
    assert (Conventions("lower", True, "?."), Conventions("sentence", False, "?.")) == (
        TOKENISED,
        WRITTEN,
    )
    assert Conventions.of(["how so ?", "Like that, then"] * 10) == Conventions()
    assert Conventions.of(["how so ?"] * 3) == Conventions()


@pytest.mark.parametrize(
    ("conventions", "text", "seen", "expected"),
    [
        (TOKENISED, "how can i swim ?", "how can i swim ?", "how do i swim ?"),
        (TOKENISED, "how can i swim", "how can i swim ?", "how do i swim"),
        (TOKENISED, "How can I swim?", "how can i swim ?", "How do I swim?"),
        (TOKENISED, "HOW CAN I SWIM?", "how can i swim ?", "HOW DO I SWIM?"),
        (TOKENISED, "We can, in McD's", "we can , in mcd 's .", "We do, in McD's"),
        (TOKENISED, "Can’t I? I can？", "ca n't i ? i can ?", "Can’t I? I do？"),
        (TOKENISED, "It ran. We  can.", "it ran . we can .", "It ran. We do."),
        (TOKENISED, 'can "it" (5%) be $9?', 'can " it " ( 5 % ) be $ 9 ?', 'do "it" (5%) be $9?'),
        (TREEBANK, "can (“it?”) go", "can -lrb- `` it ? '' -rrb- go ?", "do (“it?”) go"),
        (TREEBANK, "can `` it '' go ?", "can `` it '' go ?", "do `` it '' go ?"),
        (Conventions(marks="？"), "怎么 can 改?", "怎么 can 改？", "怎么 do 改?"),
        (Conventions(marks="？"), "怎么 can 改。", "怎么 can 改？", "怎么 do 改。"),
        (Conventions(marks="。？"), "怎么 can 改?", "怎么 can 改？", "怎么 do 改?"),
        (Conventions(marks="？?"), "怎么 can 改?", "怎么 can 改?", "怎么 do 改?"),
        (WRITTEN, "It’s what I can.", "It’s what I can.", "It’s what I do."),
        (WRITTEN, "how can i swim", "How can I swim?", "how do i swim"),
        (WRITTEN, "HOW CAN I SWIM?", "How can I swim?", "HOW DO I SWIM?"),
        (WRITTEN, "i can , too .", "I can, too.", "i do , too ."),
        (Conventions(marks="？"), "怎么 can 改", "怎么 can 改？", "怎么 do 改"),
    ],
)
def test_the_model_reads_its_corpus_manner_and_the_user_their_own(
    conventions, text, seen, expected
):
    model = improvised(lambda text, _: [text.replace("can", "do")], conventions=conventions)
    assert one(model, text).paraphrases == [expected]
    assert model.model.seen == [seen]


@pytest.mark.parametrize("checked", [False, True])
@pytest.mark.parametrize("form", ["NFC", "NFD"])
@pytest.mark.parametrize("written", ["NFC", "NFD"])
def test_another_unicode_form_is_no_rewrite_and_the_users_form_is_kept(checked, form, written):
    beam = [normalize(written, text) for text in ("le café est fermé", "le café est clos")]
    result = one(improvised(lambda *_: beam, checked=checked), normalize(form, "le café est fermé"))
    assert result.paraphrases == [normalize(form, "le café est clos")]


def test_an_lstm_reads_curly_quotes_that_it_never_saw_as_straight_ones():
    model = dpage.load(Path(__file__).parents[2] / "stored" / "format-2")
    plain, curly = model.paraphrase(["O'Ne has 40 cats.", "O’Ne has 40 cats."])
    assert curly == [text.replace("'", "’") for text in plain]
    assert not any("\ufffd" in text for text in curly)


def test_a_raw_text_never_gets_the_treebanks_spelling():
    assert TREEBANK.restore("How (now)?", "how -lrb- ?") == "How (?"


def test_a_model_of_numbers_still_rewrites_them():
    conventions = Conventions.of(["1 2 3", "4 5"])
    model = improvised(lambda text, _: [text[::-1]], conventions=conventions)
    assert one(model, "1 2").paraphrases == ["2 1"]


def test_a_text_that_opens_with_a_placeholder_is_not_taken_for_lower_case():
    assert WRITTEN.restore("{x} left today.", "Today {x} left.") == "Today {x} left."


def test_two_words_in_capitals_stay_so():
    assert WRITTEN.fit("NASA FAQ?") == "NASA FAQ?"
