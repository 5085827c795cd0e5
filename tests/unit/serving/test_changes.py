import pytest
from hypothesis import given
from hypothesis import strategies as st

from dpage.serving.changes import changes

TEXTS = st.lists(st.sampled_from("aAß İ\n'.<书👍🏽\u0301\u200d")).map("".join)


@pytest.mark.parametrize(
    ("source", "rewrite", "marked"),
    [
        ("We bought old cups.", "We purchased old cups.", "We [purchased] old cups."),
        ("Today we bought cups.", "We bought cups today.", "We bought cups [today]."),
        ("I can't come.", "I won't be able to come.", "I [won't be able to] come."),
        ("We really bought cups", "We bought cups", "We bought cups"),
        ("我买了书", "我卖了书", "我[卖]了书"),
        ("good 👍🏽", "good 👍🏿", "good [👍🏿]"),
    ],
)
def test_what_is_marked(source, rewrite, marked):
    pieces = changes(source, rewrite)
    assert "".join(f"[{piece}]" if changed else piece for piece, changed in pieces) == marked


@given(TEXTS, TEXTS)
def test_the_pieces_add_up_to_the_rewrite(source, rewrite):
    assert "".join(piece for piece, _ in changes(source, rewrite)) == rewrite
    assert not any(changed for _, changed in changes(source, source))
