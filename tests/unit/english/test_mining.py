import zipfile

import pytest

from dpage import DpageError
from dpage.experiments.english import mining
from dpage.experiments.english.judge_examples import spoilt

BOLD = {"Nobody was at home that evening.", "That evening there was no one in."}


def packed(folder, text):
    with zipfile.ZipFile(path := folder / "fra-eng.zip", "w") as files:
        files.writestr("_about.txt", "about")
        files.writestr("fra-eng/fra.txt", text)
    return path


@pytest.mark.parametrize("start, end", [("", "\n"), ("\ufeff", "\tCC-BY 2.0 (France)\r\n")])
def test_only_bold_and_sound_pairs_of_one_translation_are_mined(tmp_path, start, end):
    groups = {
        "a": BOLD,
        "b": ["I am not at all tired today.", "I'm not at all tired today."],
        "c": ["He lost his keys again yesterday.", "Yesterday she mislaid the keys once more."],
        "d": ["We waited for two long hours.", "Our wait, we found, took three hours."],
        "e": ["This sentence has no twin at all."],
    }
    text = "".join(f"{one}\t{key}{end}" for key, group in groups.items() for one in group)
    found = mining.candidates(mining.translations(packed(tmp_path, start + text)))
    assert [set(pair) for pair in found] == [BOLD]


def test_a_file_of_another_kind_is_named(tmp_path):
    with pytest.raises(DpageError, match=r"fra\.txt, line 2: no tab"):
        list(mining.translations(packed(tmp_path, "Go away.\tPars.\nRun, Cours\n")))
    (tmp_path / "page.zip").write_text("<html>")
    with pytest.raises(DpageError, match=r"page\.zip: not a zip file"):
        list(mining.translations(tmp_path / "page.zip"))


def test_entailment_must_hold_both_ways():
    pairs = [("a dog", "an animal"), ("a dog", "a hound"), ("a cup", "a mug")]

    def entails(asked):
        return [float(first != "an animal") for first, _ in asked]

    assert mining.filtered(pairs, entails, 5) == pairs[1:]
    assert mining.filtered(pairs, entails, 1) == pairs[1:2]


def test_a_spoilt_rewrite_follows_its_good_one():
    row = ["We left before the storm because it was late.", "As it was late, we left before it."]
    examples = spoilt([row] * 30, 20)
    assert [one.rewrite for one in examples if one.sound] == [row[1]] * 20
    bad = [place for place, one in enumerate(examples) if not one.sound]
    assert bad and all(examples[i - 1].sound and examples[i].rewrite != row[1] for i in bad)
