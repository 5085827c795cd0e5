import pytest
from hypothesis import given
from hypothesis import strategies as st
from improvised import improvised, one

from dpage.rewriting.documents import Segmenter
from dpage.rewriting.spans import SpanFinder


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
    assert len(model.model.seen) == 4


def test_a_pattern_that_changes_no_sentence_gives_no_version(model):
    assert one(model, "It rained. We bought maps.").patterns == [1]
    assert one(model, "It rained. It snowed.").reason == "the model found no other wording"


def test_an_lstm_goes_by_sentence_when_asked_and_still_gives_k_strings():
    model = improvised(lambda text, k: [text.replace("bought", ["got", "never got"][k])], 2)
    text = "We bought cups. They bought hats."
    result = one(model, text, documents=True)
    assert result.paraphrases == ["We got cups. They got hats.", text]
    assert (result.repeated, result.patterns) == ([False, True], None)
    assert model.paraphrase(["", "---"], documents=True) == [["", ""], ["---", "---"]]
    model.paraphrase([text])
    assert model.model.seen[-1] == text


MARKDOWN = """\
## We bought cups ##

> - [x] **We bought hats.** You bought `a. B` at [a shop](https://x.org/a.B).\x20\x20
   12. They *also* bought pens.\r
~~~~python
print("we bought it")
~~~
we bought more
~~~~
    bought = 1
| we bought | it |
We bought it. 🎉
"""


def test_markdown_survives_and_code_is_left_alone(model):
    lines = MARKDOWN.split("\n")
    expected = [
        line.replace("bought", "got") if number in (0, 2, 3, 11) else line
        for number, line in enumerate(lines)
    ]
    assert model.paraphrase([MARKDOWN], [1]) == [["\n".join(expected)]]
    assert {"We bought cups", "We bought hats.", "They also bought pens."} < {*model.model.seen}
    results = list(model.stream(lines, [1], one_file=True, chunk=2))
    assert [(result.paraphrases or [result.source])[0] for result in results] == expected
    assert results[7].reason == "it is code or a table"


def test_a_fence_in_one_text_does_not_silence_unrelated_texts(model):
    assert model.paraphrase(["```", "We bought cups."], [1]) == [[], ["We got cups."]]


@given(st.text('aB.?! \t\r\n`*_>#-[]()1🙂\u2028é。"', max_size=40))
def test_the_parts_of_any_text_add_up_to_it(text):
    assert "".join(part.text for part in Segmenter(SpanFinder((), (), True), False)(text)) == text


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
    assert "over 60 tokens" in one(model, endless).reason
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
    assert (result.paraphrases, result.reason) == ([], "it is not English")
    assert one(model, "Zoë ate crème brûlée in 東京 with her friends.").paraphrases
    assert one(improvised(write, checked=True), text).paraphrases
