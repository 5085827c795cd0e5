"""A text's words, for comparing a rewrite with its source."""

import unicodedata
from itertools import pairwise

import regex

# The scripts written without spaces between words, to go inside a character class of `regex`.
# Stored LSTM models tokenise by these, so a change here needs a new format of model.
HAN_AND_KANA = r"\p{Han}\p{Hiragana}\p{Katakana}"
SOUTHEAST_ASIAN = r"\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
UNSPACED = HAN_AND_KANA + SOUTHEAST_ASIAN
WORD_CHARACTER = rf"[^\W{UNSPACED}]"  # a letter, digit or underscore of any other script

# In a script without spaces, each character counts as a word.
_WORD = regex.compile(rf"[{UNSPACED}]|{WORD_CHARACTER}+(?:'{WORD_CHARACTER}+)*|[^\s\p{{P}}]")

# Common English words that are no names, whatever their case.
_FUNCTION_WORDS = """
    a an the this that these those my your his her its our their some any all each every no
    i you he she it we they there here who what which when where why how
    am is are was were be been do does did have has had can could will would shall should must
    and but or so if because although while as then also however not just now please thanks let
    of to in on at by for from with about after before
"""
FUNCTION_WORDS = frozenset(_FUNCTION_WORDS.split())

_IRREGULAR = {"can't": "can not", "cannot": "can not", "won't": "will not", "shan't": "shall not"}
_ENDINGS = {"n't": "not", "'re": "are", "'m": "am", "'ve": "have", "'ll": "will"}
_NO_APOSTROPHE = regex.compile(  # as people type in a hurry
    r"(do|does|did|is|are|was|were|has|have|had|could|would|should|ca|wo)(nt)|(i)(m|ve)"
)
# Words that `wording` ignores: articles, fillers, and all that 's and 'd can stand for.
_IGNORED = {"a", "an", "the", "is", "has", "would", "had"}
_FILLERS = {"so", "well", "ok", "okay", "hey", "hi", "hello", "oh", "um", "please", "and", "also"}
_FILLERS |= {"just", "really", "actually", "basically", "now", "that"}


def words(text: str) -> list[str]:
    """In lower case, with no punctuation, and with accents composed alike."""
    found: list[str] = _WORD.findall(
        unicodedata.normalize("NFC", text.casefold()).replace("’", "'")
    )
    return found


def expanded_words(text: str) -> list[str]:
    """The words, with English contractions undone."""
    return [part for word in words(text.replace(" n't", "n't")) for part in _uncontracted(word)]


def _uncontracted(word: str) -> list[str]:
    if unmarked := _NO_APOSTROPHE.fullmatch(word):
        stem, ending = filter(None, unmarked.groups())
        word = stem + ("n't" if ending == "nt" else f"'{ending}")
    if word in _IRREGULAR:
        return _IRREGULAR[word].split()
    for ending, full in _ENDINGS.items():
        if word.endswith(ending):
            return [word.removesuffix(ending), full]
    return [word.removesuffix("'s").removesuffix("'d")]


def wording(text: str) -> tuple[str, ...]:
    """Equal for texts that differ only in case, punctuation, articles, contractions or fillers."""
    return tuple(word for word in expanded_words(text) if word not in _IGNORED | _FILLERS)


def overlap(source: str, text: str) -> float:
    """The share of the text's pairs of neighbouring words that the source has too."""
    theirs = set(pairwise(words(source)))
    ours = list(pairwise(words(text)))
    return sum(pair in theirs for pair in ours) / max(1, len(ours))
