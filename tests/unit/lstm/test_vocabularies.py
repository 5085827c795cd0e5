from unicodedata import normalize

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dpage.models.lstm.subwords import SLOTS, Subwords
from dpage.models.lstm.vocabulary import EOS, SPECIALS, UNK, Outputs, Words

PAIRS = [(f"Zed{n} saw the cat, twice.", f"The cat was seen by Zed{n}.") for n in range(40)]
SUBWORDS = Subwords.from_bytes(Subwords.learn(PAIRS, 60).to_bytes())


def decoded(vocabulary, ids, attended, source):
    arrays = np.array([[*ids, EOS]]), np.array([[*attended, 0]])
    return vocabulary.decode(Outputs(*arrays, [source], np.array([0])))[0]


def round_trip(vocabulary, text):
    source = vocabulary.encode(text)
    return decoded(vocabulary, source.ids, range(len(source.ids)), source)


VISIBLE = st.characters(codec="utf-8", exclude_categories=["Zs"], exclude_characters="\t")


@given(st.text(VISIBLE | st.just(" ")).filter(str.strip))
def test_subwords_give_any_text_back(text):
    assert round_trip(SUBWORDS, text) == text


def test_a_kind_of_space_that_was_never_learnt_is_a_plain_one():
    assert SUBWORDS.encode("Zoë\u00a0saw\t42\u202fcats") == SUBWORDS.encode("Zoë saw 42 cats")
    french = Subwords.learn([(f"oui {n}\u00a0!", "non\u00a0!") for n in range(30)], 50)
    assert round_trip(french, "oui\u00a0!\u2009non") == "oui\u00a0! non"


@pytest.mark.parametrize(
    "text",
    [
        "a\u2581b  \u2581",
        "<unk> </s> <pad> <s> <0x41>",
        "今天天气很好。",
        "नमस्ते दुनिया ﬁ ½ 👩‍👩‍👧",
        " ".join(f"name{n}" for n in range(2 * SLOTS)),
    ],
)
def test_subwords_give_awkward_text_back(text):
    assert round_trip(SUBWORDS, text) == text
    assert min(SUBWORDS.encode(text).ids) >= SPECIALS


def test_unseen_names_and_numbers_are_one_slot_each():
    source = SUBWORDS.encode("Ångström-Li saw the cat, 1,204.50 twice, Ångström-Li.")
    assert source.originals == ["Ångström-Li", "1,204.50"]
    first, second = SUBWORDS.slots[:2]
    assert [i for i in source.ids if i in SUBWORDS.slots] == [first, second, first]


def test_training_slots_only_the_words_that_the_target_keeps():
    source, target = SUBWORDS.encode_pair("Ann saw Bob", "Bob was seen")
    assert [i for i in source + target if i in SUBWORDS.slots] == [SUBWORDS.slots[0]] * 2
    assert source[-1] == SUBWORDS.slots[0]


def test_without_spaces_an_unseen_name_is_one_slot_and_slots_are_practised():
    pairs = [
        (f"怎么{a}我的{b}？", f"如何{a}我的{b}？")
        for a in "改看删找加存换开"
        for b in "单址户像称箱票卡"
    ]
    chinese = Subwords.learn(pairs, 50)
    assert chinese.encode("怎么看欧阳锋的密码？").originals == ["欧阳锋", "密码"]
    assert len(chinese.encode("怎么看我的卡").ids) == len(" 怎么看我的卡")
    assert any(chinese.slots[0] in chinese.encode_pair(*pair)[1] for pair in pairs)


def test_the_special_tokens_names_are_plain_words():
    words = Words.from_bytes(Words.learn([("<unk> </s>", "<pad> null")], 10).to_bytes())
    assert min(words.encode("<unk> </s> <pad> null").ids) >= SPECIALS
    assert round_trip(words, "<pad> </s> <unk>") == "<pad> </s> <unk>"


def test_an_unknown_word_is_written_as_the_source_word_attended_to():
    words = Words.learn([("who is", "is who")], 10)
    source = words.encode("who is zorblat")
    assert decoded(words, [UNK, source.ids[1]], [2, 0], source) == "zorblat is"


@pytest.mark.parametrize("kind", [Words, Subwords])
@pytest.mark.parametrize("learnt", ["NFC", "NFD"])
def test_a_word_is_found_however_its_accents_are_encoded(kind, learnt):
    pairs = [(normalize(learnt, f"le café {n}"), "oui") for n in range(30)]
    vocabulary = kind.learn(pairs, 50)
    composed, decomposed = (vocabulary.encode(normalize(f, "le café")) for f in ("NFC", "NFD"))
    assert composed.ids == decomposed.ids
    assert not {UNK, *vocabulary.slots} & {*composed.ids}


def test_the_commonest_words_are_kept():
    assert Words.learn([("a b b", "c c c")], 2).encode("c b a").ids == [4, 5, UNK]
