import pytest

from dpage.text.language import language_of, other_language

ENGLISH = [
    "Do you deliver to Rio de Janeiro?",
    "do you deliver to rio de janeiro",
    "Book a flight to Santiago de Compostela",
    "I love Les Misérables.",
    "Zoë ate crème brûlée in 東京 with her friends.",
    "Payment declined",
    "PLEASE CALL ME BACK",
]
FRENCH = ["Où se trouve la gare la plus proche ?", "J'ai perdu ma carte hier soir."]
OTHERS = ["Ich habe meine Karte verloren.", "¿HACEN ENVÍOS A MI CIUDAD?", "你好", "Да"]


@pytest.mark.parametrize("text", ENGLISH + FRENCH + OTHERS)
def test_english_is_told_from_other_languages_whatever_names_it_holds(text):
    assert other_language(text) == (text not in ENGLISH)


@pytest.mark.parametrize(
    ("texts", "language"),
    [
        (ENGLISH, "en"),
        (FRENCH * 20 + ENGLISH[:1], "fr"),
        (["我的密码忘了", "怎么改密码"], "zh"),
        ((FRENCH + ENGLISH[:2]) * 10, None),
        (["12", "3.5"], None),
        ([], None),
    ],
)
def test_a_corpus_has_a_language_only_if_most_of_it_agrees(texts, language):
    assert language_of(iter(texts)) == language
