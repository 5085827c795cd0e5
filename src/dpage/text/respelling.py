"""Telling a real rewrite from the same words, spelt or spaced in another way."""

from collections.abc import Sequence

from rapidfuzz.distance import OSA, Indel

from dpage.text.words import expanded_words, wording

_SHORTHAND = """u:you ur:your r:are y:why n:and w:with b:be c:see k:ok pls:please plz:please
    thx:thanks ty:thank_you tho:though thru:through bc:because cuz:because coz:because ppl:people
    abt:about b4:before tmrw:tomorrow tonite:tonight rn:right_now idk:i_do_not_know btw:by_the_way
    gonna:going_to wanna:want_to gotta:got_to kinda:kind_of sorta:sort_of dunno:do_not_know"""
_IN_FULL = dict(entry.replace("_", " ").split(":") for entry in _SHORTHAND.split())
LONG_WORD = 8  # letters, from which on a typo may take two edits to mend


def is_respelling(source: str, text: str) -> bool:
    """Whether they have one `wording`, but for typos, spaces and shorthand such as "u"."""
    ours, theirs = (
        " ".join(_IN_FULL.get(word, word) for word in expanded_words(one)) for one in (source, text)
    )
    # The second try keeps the words that `wording` ignores, as a typo may be of one of them.
    return _alike(wording(ours), wording(theirs)) or _alike(ours.split(), theirs.split())


def _alike(ours: Sequence[str], theirs: Sequence[str]) -> bool:
    """Each stretch in which they differ is within one edit a word of the other's."""
    start = other_start = 0
    for same in Indel.opcodes(ours, theirs).as_matching_blocks():
        before, after = ours[start : same.a], theirs[other_start : same.b]
        longest = max(map(len, [*before, *after]), default=0)
        allowed = min(len(before), len(after)) * (longest > 1) + (longest >= LONG_WORD)
        if OSA.distance("".join(before), "".join(after)) > allowed:
            return False
        start, other_start = same.a + same.size, same.b + same.size
    return True
