import pytest
from hypothesis import given
from hypothesis import strategies as st
from improvised import improvised, one


def replacing(*pairs):
    def write(text, _):
        for old, new in pairs:
            text = text.replace(old, new)
        return [text]

    return write


def backwards(text, _):
    return [" ".join(reversed(text.split()))]


@pytest.mark.parametrize("checked", [False, True])
@pytest.mark.parametrize("distinct", [False, True])
@pytest.mark.parametrize("option", [{"protect": ["red cup"]}, {"protect_regex": [r"red \w+"]}])
def test_a_model_that_always_changes_a_term_is_steered_round_it(checked, distinct, option):
    model = improvised(replacing(("bought", "got"), ("cup", "mug")), checked=checked)
    assert one(model, "we bought a red cup", distinct=distinct).paraphrases == ["we got a red mug"]
    kept = one(model, "we bought a red cup", distinct=distinct, **option)
    assert kept.paraphrases == ["we got a red cup"]


def test_only_a_pretrained_model_protects_by_default_and_not_without_distinct():
    def outputs(checked, **options):
        model = improvised(replacing(("Call", "Ring"), ("{name}", "you")), checked=checked)
        return one(model, "Call {name}", **options).paraphrases

    assert outputs(True) == ["Ring {name}"]
    assert outputs(False) == outputs(True, distinct=False) == ["Ring you"]


def test_a_span_that_the_model_copies_is_shown_as_it_is_and_costs_no_second_search():
    model = improvised(replacing(("Pay", "Send")), checked=True)
    assert one(model, "Pay $5 to Acme", protect="Acme").paraphrases == ["Send $5 to Acme"]
    assert model.model.seen == ["Pay $5 to `Acme`"]


def test_a_label_follows_its_words_which_the_model_reads_plainly():
    model = improvised(backwards, checked=True)
    result = one(model, "from [Rome](origin) to [Oslo](goal) 🙂")
    assert result.paraphrases == ["[Oslo](goal) to [Rome](origin) from 🙂"]
    assert model.model.seen == ["from Rome to Oslo"]


def test_a_label_never_lands_on_the_same_word_elsewhere():
    result = one(improvised(backwards, checked=True), "Paris wants [Paris](city) now")
    assert result.paraphrases == ["now [Paris](city) wants Paris"]


def test_placeholders_that_are_filled_by_position_keep_their_order():
    model = improvised(lambda text, _: [*backwards(text, _), text.replace("to", "into")], 1, True)
    assert one(model, "move %s to %s").paraphrases == ["move %s into %s"]
    assert one(improvised(backwards, checked=True), "{a} to {b}").paraphrases == ["{b} to {a}"]


@pytest.mark.parametrize(
    "write",
    [
        lambda text, _: ["we got them"],
        lambda text, _: [f"{text} or {text.split()[-1]}"],
        lambda text, _: [f"we got {text.split()[-1]}, 25.5"],
    ],
    ids=["lost", "doubled", "again in a longer number"],
)
def test_a_rewrite_without_exactly_the_spans_is_never_given(write):
    assert one(improvised(write, checked=True), "we bought 25", min_meaning=0).paraphrases == []
    result = one(improvised(write, 2), "we bought 25", protect="25")
    assert (result.paraphrases, result.repeated) == (["we bought 25"] * 2, [True, True])


PIECES = ["go", "ZX11", "Acme", "acme", "5", "5.5", "{x}", "%s", "🙂", "[go](verb)", "`a b`", "İ"]


@given(st.lists(st.sampled_from(PIECES), max_size=6), st.randoms(use_true_random=True))
def test_whatever_the_model_does_a_rewrite_has_the_spans_of_its_source(pieces, random):
    def write(text, _):
        words = [*text.split(), "indeed"]
        return [" ".join(random.choices(words, k=len(words))), " ".join(words).lower()]

    source = " ".join(["we", *pieces])
    result = one(improvised(write, checked=True), source, protect=["Acme"], min_meaning=0)
    assert result.paraphrases
    for span in set(pieces) - {"go", "acme", "İ"}:
        assert result.paraphrases[0].count(span) == source.count(span)
