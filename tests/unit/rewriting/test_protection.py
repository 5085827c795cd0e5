import pytest
from hypothesis import given
from hypothesis import strategies as st
from improvised import improvised, one

from dpage import DpageError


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


def test_every_model_keeps_placeholders_and_a_pretrained_one_more_but_not_without_distinct():
    def outputs(checked, **options):
        write = replacing(("Call", "Ring"), ("{name}", "you"), ("/a/b", "home"))
        return one(improvised(write, checked=checked), "Call {name} at /a/b", **options).paraphrases

    assert outputs(True) == ["Ring {name} at /a/b"]
    assert outputs(False) == ["Ring {name} at home"]
    assert outputs(False, distinct=False) == outputs(True, distinct=False) == ["Ring you at home"]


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
    result = one(improvised(backwards, checked=True), "Paris wants [Paris](city) soon")
    assert result.paraphrases == ["soon [Paris](city) wants Paris"]


@pytest.mark.parametrize("checked", [False, True])
@pytest.mark.parametrize(
    "first",
    [
        "%s",
        "%zu",
        "%lld",
        "%-8.3Lf",
        "%*d",
        "%.*s",
        "%#x",
        "%08b",
        "%w32d",
        "%Df",
        "%c",
        "%p",
        "%dms",
        "%d%%",
        '"%s"',
        "{}",
    ],
)
def test_placeholders_that_are_filled_by_position_keep_their_order(first, checked):
    def write(text, _):
        return [*backwards(text, _), text.replace("to", "into")]

    outputs = one(improvised(write, checked=checked), f"move {first} to %s").paraphrases
    assert outputs == [f"move {first} into %s"]


def test_named_placeholders_may_move():
    assert one(improvised(backwards, checked=True), "{a} to {b}").paraphrases == ["{b} to {a}"]


@pytest.mark.parametrize("checked", [False, True])
def test_an_icu_message_stays_valid(checked):
    def write(text, _):
        text = text.replace("bought", "got")
        return [text.replace("}}", "}").replace("item", "thing"), f"{text}}}"]

    message = "{count, plural, one {# item} other {# items}}"
    outputs = one(improvised(write, checked=checked), f"You bought {message} today.").paraphrases
    assert outputs == [f"You got {message} today."]


@pytest.mark.parametrize("options", [{}, {"documents": False}])
@pytest.mark.parametrize("checked", [False, True])
@pytest.mark.parametrize("apostrophe", ["\\'", "''"])
def test_escapes_are_written_as_in_the_source(apostrophe, checked, options):
    model = improvised(
        replacing(("been added", "joined"), ("We are glad", "We're happy")), 1, checked
    )
    source, expected = "You've been added. We are glad.", "You've joined. We're happy."
    result = one(model, source.replace("'", apostrophe), **options)
    assert result.paraphrases == [expected.replace("'", apostrophe)]
    assert not any(apostrophe in seen for seen in model.model.seen)


def test_an_escaped_line_break_separates_sentences():
    model = improvised(replacing(("been added", "joined"), ("Welcome", "Come in")), checked=True)
    result = one(model, r"You\'ve been added.\n\nWelcome.\nSee C:\new\nTable or `a.\nB`\n")
    assert result.paraphrases == [r"You\'ve joined.\n\nCome in.\nSee C:\new\nTable or `a.\nB`\n"]
    assert model.model.seen[:2] == ["You've been added.", "Welcome."]


def test_an_entity_with_a_role_is_treated_just_as_one_without():
    def judged(label):
        model, pairs = improvised(replacing(("Go", "Travel")), checked=True), []
        check = model.check
        model.check = lambda some: pairs.extend(some) or check(some)
        result = one(model, f"Go from [Leeds]{label} to [York]{label}")
        assert result.paraphrases == [f"Travel from [Leeds]{label} to [York]{label}"]
        return model.model.seen, pairs, result.meaning

    assert judged('{"entity": "town", "role": "start", "value": "leeds"}') == judged("(town)")


def test_a_text_that_protection_would_make_too_long_gets_the_limit_as_its_error():
    model = improvised(backwards, checked=True)
    model.model.length = len
    text = "ab " * 332 + "cup"
    assert one(model, text, documents=False).source == text
    with pytest.raises(DpageError, match="over the limit of 1,000"):
        one(model, text, documents=False, protect="cup")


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
