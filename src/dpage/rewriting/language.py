"""Telling that a text is not English, by Chromium's language detector."""

import pycld2
import regex


def other_language(text: str) -> bool:
    """A few words in the Latin script may be too little to tell by, and then count as English."""
    latin = regex.findall(r"[\p{Latin}\p{Mn}']+", text)
    if sum(map(len, latin)) < len(regex.findall(r"[^\P{L}\p{Latin}]", text)):
        return True
    # One name in another script would outweigh all the rest, so the detector is not shown it.
    *_, guesses = pycld2.detect(" ".join(latin), True, bestEffort=True, hintLanguage="en")
    return guesses[0][1] not in ("en", "un")
