import re

import pandas
import pytest
from improvised import improvised, one

from dpage import DpageError
from dpage.rewriting import reasons
from dpage.text.conventions import Conventions


def verbs(text, decoder):
    """The second pattern goes wrong on maps."""
    verb = "wrong" if decoder and "maps" in text else ["got", "acquired"][decoder]
    return [text.replace("bought", verb)]


@pytest.fixture
def model():
    return improvised(verbs, 2, checked=True)


def test_one_pattern_runs_through_a_version_and_a_failed_sentence_stays(model):
    result = one(model, "Dr. Li bought cups.  It rained!\tWe bought maps. They bought hats?")
    assert result.paraphrases == [
        "Dr. Li got cups.  It rained!\tWe got maps. They got hats?",
        "Dr. Li acquired cups.  It rained!\tWe bought maps. They acquired hats?",
    ]
    assert (result.patterns, result.scores) == ([1, 2], [-6, -4])
    assert result.meaning[0] == 1 - len("Dr. Li got cups.") / 1e4
    assert model.model.seen.count("Dr. Li bought cups.") == 1
    assert len(model.model.seen) == 4 + 3  # each sentence once, and three searches that widen


def test_a_pattern_that_changes_no_sentence_gives_no_version(model):
    assert one(model, "It rained. We bought maps.").patterns == [1]
    assert one(model, "It rained. It snowed.").reason == reasons.NO_OTHER_WORDING


def test_an_lstm_goes_by_sentence_when_asked_and_still_gives_k_strings():
    model = improvised(lambda text, k: [text.replace("bought", ["got", "never got"][k])], 2)
    text = "We bought cups. They bought hats."
    result = one(model, text, documents=True)
    assert result.paraphrases == ["We got cups. They got hats.", text]
    assert (result.repeated, result.patterns) == ([False, True], None)
    assert model.paraphrase(["", "---"], documents=True) == [["", ""], ["---", "---"]]
    model.paraphrase([text])
    assert model.model.seen[-1] == text


@pytest.mark.parametrize(
    ("source", "output", "expected"),
    [
        ("zorb works with rules.", "with rules, zorb works.", "With rules, zorb works."),
        ("zorb works with Ann.", "With Ann, Zorb works.", "With Ann, zorb works."),
        ("zorb works with Ann.", "Zorb runs with Ann.", "zorb runs with Ann."),
        ("`z` works with rules:", "with rules, `z` works.", "With rules, `z` works:"),
        ("`z` works with `y`.", "`y` suits `z`.", "`y` suits `z`."),
        ("we work with rules.", "with rules, we work.", "with rules, we work."),
        ("We bought these:", "These were bought.", "These were bought:"),
        ("We bought cups.", "We got cups", "We got cups."),
        ("We bought cups", "We got cups.", "We got cups"),
        ('Ann said, "It is shut."', 'Ann told us, "It is shut."', 'Ann told us, "It is shut."'),
        ('Ann said, "It is shut."', '"It is shut." Ann said.', None),
        ('Ann said, "It is shut."', "Ann said that it is closed.", None),
    ],
)
def test_a_rewrite_opens_and_ends_as_its_sentence_does(source, output, expected):
    model = improvised(lambda *_: [output], checked=True)
    assert one(model, source).paraphrases == ([expected] if expected else [])


def test_a_long_quotation_is_kept_and_ends_its_sentence(model):
    text = 'Ann bought it and said, "We bought more than anyone could wish. Go!" We bought it.'
    assert one(model, text).paraphrases[0] == re.sub('(?<!"We )bought', "got", text)
    assert model.model.seen == ["Ann bought it and said, ZX11!", "We bought it."]


@pytest.mark.parametrize("space", ["\u00a0", "\u2009", "\u3000"])
def test_no_character_crashes_the_sentence_splitter(model, space):
    text = f"We bought plan B{space}. It is cheaper."
    assert one(model, text).paraphrases[0] == text.replace("bought", "got")


def test_thousands_of_numbers_are_too_long_a_sentence_and_no_stall(model):
    assert one(model, "The vector is " + "0, " * 2000).reason == reasons.TOO_LONG
    for unit in "0,", "🇯":
        text = f"We bought {unit * 4000} today."
        assert one(model, text, min_meaning=0).paraphrases[0] == text.replace("bought", "got")


@pytest.mark.parametrize(
    ("text", "reason"),
    [("# We won", reasons.NOT_PROSE), ("---", reasons.NO_WORDS), ('"We won."', reasons.ALL_KEPT)],
)
def test_a_text_with_no_prose_says_so(model, text, reason):
    assert one(model, text).reason == reason


@pytest.mark.parametrize("table", [pandas.DataFrame({"text": ["We won."]}), {"text": ["We won."]}])
def test_a_table_is_not_taken_for_a_list_of_its_columns_names(model, table):
    with pytest.raises(DpageError, match=r"pass one column.*dpage\.augment"):
        model.paraphrase(table)
    assert len(model.paraphrase(table["text"])) == 1


def test_a_fence_in_one_text_does_not_silence_unrelated_texts(model):
    assert model.paraphrase(["```", "We bought cups."], [1]) == [[], ["We got cups."]]


def test_a_long_sentence_keeps_its_clauses_or_is_left_alone():
    start = "The council bought the old mill beside the river during the spring"
    end = ", and it hopes to open a museum there, although local farmers object loudly."

    def outputs(*beam):
        return one(improvised(lambda *_: beam, checked=True), start + end).paraphrases

    cut = start.replace("bought", "got") + ", and it hopes to open a museum there."
    whole = start.replace("bought", "got") + end
    assert (outputs(cut), outputs(cut, whole)) == ([], [whole])


def test_a_document_may_have_any_length_but_a_sentence_may_not(model):
    endless = "We bought " + "more and " * 40 + "more. "
    assert one(model, endless).reason == reasons.TOO_LONG
    result = one(model, endless + "We bought cups. " * 400, patterns=[1])
    assert result.paraphrases == [endless + "We got cups. " * 400]


@pytest.mark.parametrize(
    "text",
    ["Où se trouve la gare la plus proche ?", "Ich habe meine Karte verloren.", "你好", "Да"],
)
def test_a_model_for_english_leaves_other_languages_alone(text):
    def write(text, _):
        return [f"Truly {text}"]

    model = improvised(write, checked=True, english_only=True)
    result = one(model, text)
    assert (result.paraphrases, result.reason) == ([], reasons.NOT_ENGLISH)
    assert one(model, "Zoë ate crème brûlée in 東京 with her friends.").paraphrases
    assert one(improvised(write, checked=True), text).paraphrases


def test_only_the_foreign_paragraphs_of_a_document_are_left_alone():
    model = improvised(lambda text, _: [f"Truly {text}"], checked=True, english_only=True)
    french = "J'ai perdu ma carte hier soir. Super.\n\n"
    english = "we have lost the card that you sent, and we would like another."
    assert one(model, french + english).paraphrases == [f"{french}Truly {english}"]


def test_an_ellipsis_is_kept_and_is_no_sign_of_tokenised_text():
    english = Conventions("sentence", False, ".?")
    model = improvised(lambda *_: ["Today, we got cups."], checked=True, conventions=english)
    assert one(model, "We bought cups today ...").paraphrases == ["Today, we got cups ..."]
