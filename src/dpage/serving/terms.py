"""Which of the terms that a request protects are in none of its texts."""

from collections.abc import Sequence

from dpage.rewriting.spans import SpanFinder


def absent_terms(terms: Sequence[str], texts: Sequence[str]) -> list[str]:
    if not terms:
        return []
    # The texts are read once for all terms. Each term is then looked for in the few matches.
    any_term = SpanFinder(tuple(terms), (), usual=False)
    matches = {span.text for text in texts for span in any_term(" ".join(text.split()))}
    found = "\n".join(matches)
    return [term for term in terms if not SpanFinder((term,), (), usual=False)(found)]
