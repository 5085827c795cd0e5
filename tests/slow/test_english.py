"""The ready model itself, whose base and judge are fetched from the Hugging Face hub."""

import json

import pytest

import dpage
from dpage.config.rewriting import Rewriting
from dpage.rewriting.reasons import NO_WORDS
from dpage.text.words import wording

TEXT = "I was sent the wrong size, can I swap it?"


@pytest.fixture(scope="module")
def english():
    return dpage.load("english")


def test_the_command_gives_checked_rewrites_outside_the_checkout(english, cli, tmp_path):
    assert english.names == ["swaps words", "reorders", "shortens", "restructures"]
    done = cli("paraphrase", "english", "--format=jsonl", input=f"{TEXT}\n12345\n", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    record, number = map(json.loads, done.stdout.splitlines())
    rewrites = record["paraphrases"]
    assert len({wording(text) for text in [TEXT, *rewrites]}) == len(rewrites) + 1 > 1
    assert all("size" in text and text.endswith("?") for text in rewrites)
    assert len(record["patterns"]) == len(record["meaning"]) == len(rewrites)
    assert (number["paraphrases"], number["reason"]) == ([], NO_WORDS)


def test_a_pattern_does_what_it_is_named_for(english):
    (outputs,) = english.paraphrase(["We stayed at home because it was raining."], ["reorders"])
    assert outputs == ["Because it was raining, we stayed at home."]


@pytest.mark.parametrize(
    "spoilt",
    [
        "The shop closed early.",
        "The shop opened early because the owner was sick.",
        "The owner closed early because the shop was sick.",
        "The shop early closed because of the owner was sick.",
    ],
)
def test_the_judge_prefers_a_sound_rewrite_to_a_spoilt_one(english, spoilt):
    source = "The shop closed early because the owner was ill."
    good, bad = english.check([(source, source.replace("ill", "sick")), (source, spoilt)])
    assert good.score > Rewriting().min_meaning > bad.score


@pytest.mark.parametrize(
    ("source", "sound", "wrong"),
    [
        ("Unmute notifications", "Take notifications off mute", "Notifications should be muted"),
        ("I want to pay someone", "I would like to pay somebody", "I want someone to pay"),
        ("pay my credit card", "make a payment on my credit card", "pay with my credit card"),
        (
            "This action can't be undone",
            "It is not possible to undo this action",
            "This action will not be undone",
        ),
        ("Tom left early.", "Tom departed early.", "Thomas left early."),
        ("tell jonas that i left", "let jonas know that i left", "tell jonathan that i left"),
    ],
)
def test_a_reversed_meaning_or_another_name_is_refused(english, source, sound, wrong):
    good, bad = english.check([(source, sound), (source, wrong)])
    assert good.score > Rewriting().min_meaning > bad.score


def test_a_format_string_is_rewritten_with_its_conversions_in_order(english):
    """A pattern may well find no rewrite of one text, so several are tried."""
    texts = ["It found %zu errors in %s.", "Could not copy %zu files to %s."]
    outputs = [text for own in english.paraphrase(texts) for text in own]
    assert outputs and all(text.index("%zu") < text.index("%s") for text in outputs)


def test_a_folder_of_that_name_wins(trained, tmp_path, monkeypatch):
    (tmp_path / "english").symlink_to(trained)
    monkeypatch.chdir(tmp_path)
    assert dpage.load("english").patterns == 2
