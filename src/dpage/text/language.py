"""Which language a text is in, by py3langid, a naive Bayes classifier over runs of bytes."""

from collections import Counter
from collections.abc import Iterable
from itertools import islice

import regex

# Another language must be this many nats likelier than English for a text to be turned away.
MARGIN = 12.0
SAMPLE = 500  # texts that are read to tell the language of a corpus
MAJORITY = 0.7  # the share of them that must agree

# Words that are common in English and in no other language. The classifier takes most of a second
# and 100 MB to load, and these spare most English texts the wait.
_ENGLISH = regex.compile(
    r"the|and|you|your|it|its|this|that|these|those|they|them|their|there|she|his|him|our|what|"
    r"which|who|how|why|when|where|with|from|about|into|than|then|because|if|not|any|would|could|"
    r"should|does|did|were|been|please|thanks?|i'm|\w+(?:n't|'ll|'ve|'re)"
)
_ONE_IN = 10  # a text is English if one word in so many is such a word
# Other languages have each of these, but seldom two of them in a few words without accents.
_MOSTLY_ENGLISH = regex.compile(r"an?|to|of|for|at|is|are|be|can|have|will|i|my")
_LATIN_WORD = regex.compile(r"[\p{Latin}\p{Mn}']+")
_OTHER_LETTER = regex.compile(r"[^\P{L}\p{Latin}]")
# Capitalised words inside a sentence, with the particles between them, as in "Rio de Janeiro".
_NAME = regex.compile(r"(?<=[\w,] )\p{Lu}[\w'-]*+(?: (?:\p{Ll}{1,3} )?\p{Lu}[\w'-]*+)*+")


def other_language(text: str) -> bool:
    """Whether a text is surely not English. If in doubt, it counts as English."""
    text = text.replace("’", "'")
    latin = _LATIN_WORD.findall(text.lower())
    if sum(map(len, latin)) < len(_OTHER_LETTER.findall(text)):
        return True
    if _ONE_IN * sum(bool(_ENGLISH.fullmatch(word)) for word in latin) >= len(latin):
        return False
    hints = {word for word in latin if _MOSTLY_ENGLISH.fullmatch(word)}
    if text.isascii() and len(hints) >= max(2, len(latin) / 4):
        return False
    # A name says nothing of the language around it. In a shout, capitals mark no name.
    unnamed = _NAME.sub("", text) if not text.isupper() else text
    scores = _scores(_OTHER_LETTER.sub("", unnamed))
    return max(scores.values()) - scores["en"] > MARGIN


def language_of(texts: Iterable[str]) -> str | None:
    """The ISO 639 code, such as "en" or "fr", of the language of most texts; None if unsure.

    Only the first 500 texts that have letters are read, so pass a shuffled sample of a corpus.
    """
    sample = list(islice((text for text in texts if any(map(str.isalpha, text))), SAMPLE))
    foreign = [text for text in sample if other_language(text)]
    # Short texts are told apart far better when several are read together.
    groups = [" ".join(sample[start : start + 10]) for start in range(0, len(sample), 10)]
    votes = Counter(max(scores := _scores(group), key=scores.__getitem__) for group in groups)
    for language, count in votes.most_common(1):
        agreeing = len(sample) - len(foreign) if language == "en" else len(foreign)
        known = language != "zxx"  # the code for what is in no language
        if known and count >= MAJORITY * len(groups) and agreeing >= MAJORITY * len(sample):
            return language
    return None


def _scores(text: str) -> dict[str, float]:
    """The log-probability of each language, up to a constant."""
    import py3langid

    return dict(py3langid.rank(text[:2000].lower()))
