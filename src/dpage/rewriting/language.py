"""Telling that a text is not English, by Chromium's language detector."""

import pycld2
import regex


def other_language(text: str) -> bool:
    """A few words in the Latin script may be too little to tell by, and then count as English."""
    letters = " ".join(regex.findall(r"[\p{L}\p{M}']+", text))  # it refuses control characters
    _, _, guesses = pycld2.detect(letters, isPlainText=True, bestEffort=True, hintLanguage="en")
    foreign_script = len(regex.findall(r"[^\P{L}\p{Latin}]", letters)) > len(letters) / 2
    return foreign_script or guesses[0][1] not in ("en", "un")
