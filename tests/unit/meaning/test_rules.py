from random import Random

import pytest

from dpage.experiments.english.mistakes import spoil
from dpage.rewriting.meaning.check import PLAIN_ENGLISH
from dpage.rewriting.meaning.rules import fault
from dpage.text.words import wording


@pytest.mark.parametrize(
    ("source", "rewrite", "what"),
    [
        ("I paid $40 twice.", "I paid $4 twice.", "changes a number"),
        ("Book it for two nights.", "Book it for three nights.", "changes a number"),
        ("This one costs $1.", "This costs little.", "changes a number"),
        ("It costs 5 million.", "It costs 5 billion.", "changes a number"),
        ("Why is my card not working?", "Why is my card working?", "changes a negation"),
        ("why does n't it work ?", "why does it work ?", "changes a negation"),
        ("i cant log in", "i can sign in", "changes a negation"),
        ("It doesn't show my balance.", "It displays my balance.", "changes a negation"),
        ("I did not get the details.", "I got the information.", "changes a negation"),
        ("how do i pay", "i pay this way.", "mixes up question and statement"),
        ("Serve it with ice.", "Serve it without ice.", "changes a negation"),
        ("Send it to Maria.", "Send it to her.", "changes a name"),
        ("We meet tomorrow.", "We meet on Monday.", "changes a name"),
        ("She lost her keys.", "He mislaid his keys.", "changes a name"),
        ("The dog bit the man today.", "The man bit the dog today.", "exchanges who does what"),
        ("Fly from Rome to Oslo.", "Fly from Oslo to Rome.", "exchanges who does what"),
        ("Is it open?", "It is open now.", "mixes up question and statement"),
        ("It is open.", "Is the door open?", "mixes up question and statement"),
        ("Can I swim?", "Can I swim swim?", "is garbled"),
        ("Ask him (today).", "Tell him (today.", "is garbled"),
    ],
)
def test_a_fault_is_named(source, rewrite, what):
    assert fault(source, rewrite) == what


@pytest.mark.parametrize(
    ("source", "rewrite"),
    [
        ("Book it for two nights.", "Reserve it for 2 nights."),
        ("Go down 1 block.", "Walk down one block."),
        ("I eat there and I love it.", "I love it and I eat there."),
        ("It rose 5% to 1,200.", "It went up 5 percent to 1200."),
        ("I can't log in.", "I am unable to sign in."),
        ("It hasn't come.", "It has yet to arrive."),
        ("Maria paid the bill.", "The bill was paid by Maria."),
        ("The dog bit the man.", "The man was bitten by the dog."),
        ("Buy salt and pepper.", "Buy pepper and salt."),
        ("On Sunday we rested.", "We rested on Sunday."),
        ("where is a shop that opens on sunday", "on sunday, where is a shop that opens"),
        ("Please Help Me With My Card", "Please assist me with my card"),
        ("Can I use ATMs?", "Is it OK to use an ATM?"),
        ("I forgot my PIN.", "I can't remember my PIN."),
        ("It is not accurate.", "It is inaccurate."),
        ("Paris is the capital of France.", "The capital of France is Paris."),
        ("how do i pay", "what is the way to pay"),
        ("can i pay by card", "by card, can i pay"),
    ],
)
def test_a_sound_rewrite_breaks_no_rule(source, rewrite):
    assert fault(source, rewrite) is None


@pytest.mark.parametrize(
    "text",
    [
        "WHY DIDN'T THE CAFÉ OPEN",
        "Why did not a café open ?",
        "So, why didn’t the cafe\u0301 open?",
    ],
)
def test_case_punctuation_articles_contractions_and_fillers_are_no_rewrite(text):
    assert wording(text) == wording("Why didn't the café open?")
    assert wording(text) != wording("Why didn't the shop open?")


def test_a_spoilt_rewrite_differs_and_keeps_its_final_mark():
    good = "After the long storm, the mayor was sent to the harbour with a letter?"
    made = {spoil(good, "We left the keys in the red car.", Random(seed)) for seed in range(60)}
    assert good not in made and all(text.endswith("?") for text in made if text)
    assert "After the long storm, the mayor was sent to the harbour without a letter?" in made
    assert "The mayor was sent to the harbour with a letter?" in made


@pytest.mark.parametrize(
    ("source", "output", "restored"),
    [
        ("I can't, where is it ?", "Where's it? I can't.", "Where's it? I can't."),
        ("Where is it ?", "Where's it, then?", "Where's it , then ?"),
        ("may i pay by card", "By card, may I pay?", "by card, may i pay"),
        ("may i pay by card", "I may pay by card.", "i may pay by card."),
    ],
)
def test_an_output_takes_its_sources_habits_and_hides_no_change_of_form(source, output, restored):
    assert PLAIN_ENGLISH.restore(source, output) == restored
