import pytest

from dpage.text.respelling import is_respelling


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("can u help me pls", "Can you help me, please?"),
        ("Unmute notifications", "Un mute notifications"),
        ("Check the log in page", "Check the login page"),
        ("i recieved teh parcel", "I received the parcel."),
        ("see you wensday", "See you Wednesday"),
        ("the resturaunt is shut", "The restaurant is shut."),
        ("I'm gonna call you tmrw", "I am going to call you tomorrow."),
        ("So, we bought the cups!", "We bought cups."),
    ],
)
def test_the_same_words_spelt_otherwise_are_no_rewrite(source, text):
    assert is_respelling(source, text) and is_respelling(text, source)


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("can u help me", "Can you assist me?"),
        ("We got 2 cups.", "We got 2 mugs."),
        ("We left early.", "We left."),
        ("Today we left.", "We left today."),
        ("Start it", "Begin it"),
        ("我买了书", "我购了书"),
    ],
)
def test_one_real_change_is_a_rewrite(source, text):
    assert not is_respelling(source, text) and not is_respelling(text, source)
