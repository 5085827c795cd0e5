from unicodedata import normalize

import pytest
from improvised import improvised, one

from dpage.rewriting.conventions import Conventions

TOKENISED = Conventions.of(["how do i swim ?"] * 18 + ["i ca n't , sadly ."] * 2)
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
        (WRITTEN, "how can i swim", "How can I swim?", "how do i swim"),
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


def test_a_model_of_numbers_still_rewrites_them():
    conventions = Conventions.of(["1 2 3", "4 5"])
    model = improvised(lambda text, _: [text[::-1]], conventions=conventions)
    assert one(model, "1 2").paraphrases == ["2 1"]


def test_a_text_that_opens_with_a_placeholder_is_not_taken_for_lower_case():
    assert WRITTEN.restore("{x} left today.", "Today {x} left.") == "Today {x} left."
