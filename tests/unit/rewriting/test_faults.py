import pytest
from improvised import improvised, one

SOURCE = "how can i learn to swim"


@pytest.mark.parametrize("checked", [False, True])
@pytest.mark.parametrize(
    "bad",
    [
        "how do i swim swim swim",
        "how do i learn swimimim",
        "how do i swim or how do i swim",
        " ".join("abcdefghijklmnopqrst"),
        "how " + "".join(map(chr, range(0x430, 0x450))) * 2 + " " + "abcdefghijklmnopqrstuvwxyz",
    ],
)
def test_an_output_that_loops_or_runs_on_is_never_chosen(checked, bad):
    def given(*beam):
        return one(improvised(lambda *_: beam, checked=checked), SOURCE, min_meaning=0)

    assert given(bad, "how do i swim").paraphrases == ["how do i swim"]
    result = given(bad)
    assert (result.paraphrases, result.repeated) == (([], []) if checked else ([SOURCE], [True]))


def test_a_loop_is_no_better_for_being_likely():
    assert one(improvised(lambda *_: {"ha " * 30: -0.01}), "ha ha ha").paraphrases == ["ha ha ha"]


def test_a_source_may_repeat_itself():
    model = improvised(lambda *_: ["ha ha ha so funny"])
    assert one(model, "ha ha ha very funny").paraphrases == ["ha ha ha so funny"]


def test_without_distinct_a_loop_is_flagged():
    result = one(improvised(lambda *_: ["swim swim swim swim"]), SOURCE, distinct=False)
    assert (result.paraphrases, result.faults) == (["swim swim swim swim"], ["runs on"])


@pytest.mark.parametrize("checked", [False, True])
def test_and_so_is_a_broken_rule(checked):
    model = improvised(lambda *_: ["it works"], checked=checked)
    assert one(model, "it does not work", distinct=False).faults == ["changes a negation"]
    assert one(model, "it does not work", distinct=False, min_meaning=0).faults == []


@pytest.mark.parametrize("distinct", [False, True])
@pytest.mark.parametrize("text", ["12345", "?!", "🙂", "https://x.org 12", "jo@x.org", "ID 7"])
def test_a_text_with_nothing_to_reword_never_reaches_the_model(text, distinct):
    options = {"distinct": distinct, "protect_regex": r"ID \d"}
    result = one(improvised(None, 2), text, **options)
    assert (result.paraphrases, result.repeated) == ([text] * 2, [True] * 2)
    checked = one(improvised(None, 2, checked=True), text, **options)
    assert checked.paraphrases == [] and checked.reason == result.reason is not None


@pytest.mark.parametrize(
    ("source", "bad", "good", "fault"),
    [
        ("why is it not working", "why is it working", "why wo n't it work", "changes a negation"),
        ("is 25 enough", "is 20 enough", "will 25 do", "changes a number"),
        ("怎么改密码", "如何改密码密码", "如何改密码", "is garbled"),
        ("怎么改Bo的护照", "如何改Bo的护照护照", "如何改Bo的护照", "is garbled"),
        ("how to swim and sing", "how to swimim and sing", "swimming and singing", "is garbled"),
        ("what is “it”", "what means “it", "what means “it”", "is garbled"),
        ("is it (so)", "is it -lrbrrb-", "(so) is it", "is garbled"),
        ("who is zorb", "who is he", "zorb is who", "loses zorb"),
    ],
)
def test_the_rules_steer_an_lstm_and_flag_what_they_cannot_mend(source, bad, good, fault):
    # The good one is found only once the beam has been widened.
    beam = [*(f"{bad} {letter}" for letter in "bcdefghjklmnop"), good]
    mended = one(improvised(lambda *_: beam, rare=["zorb"]), source)
    assert (mended.paraphrases, mended.faults) == ([good], [])
    model = improvised(lambda *_: [bad], rare=["zorb"])
    record = model.record(one(model, source))
    assert record == {"source": source, "paraphrases": [bad], "faults": [fault]}


def test_a_model_that_was_taught_to_change_numbers_still_can():
    sure = improvised(lambda *_: {"3000 m": -0.01, "3 m": -13})
    assert one(sure, "3 km").paraphrases == ["3000 m"]
    unsure = one(improvised(lambda *_: ["3000 m", "3 m"]), "3 km", min_meaning=0)
    assert (unsure.paraphrases, unsure.faults) == (["3000 m"], [])
