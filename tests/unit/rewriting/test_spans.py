import pytest

from dpage import DpageError
from dpage.config.base import checked
from dpage.config.rewriting import Rewriting
from dpage.rewriting.spans import SpanFinder, split_margins

USUAL = SpanFinder((), (), True)
KINDS = {
    "amounts": ["17", "$1,200.50", "30 EUR", "12.5%", "-3 °C", "$2.4 million", "+44 20 7946 0958"],
    "dates": ["2024-03-01", "14/02/2026", "March 3, 2024", "3rd of May", "Jan. 15", "5:30 pm"],
    "addresses": ["https://x.org/a_(b)?c=1&d", "www.x.org/a", "x.example.org", "a.b+c@d.co.uk"],
    "paths": ["/etc/hosts", "~/.ssh/id", "../a", "C:\\Users\\me", "src/a.py", ".env.local"],
    "ids": ["AB-1234", "v1.2.3", "#12", "9f3c2ab", "max_retries", "--dry-run", "@ann"],
    "code": ["`a. B`", "``a ` b``", ":func:`a`", "$x + y$", "<!-- a -->", "[a link]", "a\\tb"],
    "quotations": ['"It is shut. Go"', "“no”", "'it's shut'", "«non»"],
    "placeholders": ["{name}", "{{ x }}", "${HOME}", "{}", "%s", "%.1f", "%(n)s", "%1$s", "<br/>"],
    "messages": ["{n, plural, one {# cup} other {{n} cups}}", "[![a](b.svg)](https://x.org)"],
    "emoji": ["🙂", "👍🏽", "👩‍👩‍👧", "🇯🇵", "❤️"],
    "marked": ["[New York](city)", '[Rome]{"entity": "city"}', "<b>a cat</b>", "**no**", "_so_"],
}


def found(spans, text):
    return [span.text for span in spans(text)]


@pytest.mark.parametrize("span", [span for spans in KINDS.values() for span in spans])
def test_a_span_is_found_whole_and_without_the_punctuation_around_it(span):
    assert found(USUAL, f"We saw {span} here (or {span}), and {span}.") == [span] * 3


def test_plain_prose_has_no_spans():
    assert not USUAL("You may go and/or stay, e.g. in May; it's a well-known fact - a < b * c.")
    assert not USUAL("The boys' and girls' share, as a % of the whole, isn't what 'tis said to be.")


@pytest.mark.parametrize(
    ("terms", "text", "expected"),
    [
        (("car",), "Car, cars, card, scar", ["Car", "cars"]),
        (("Acme",), "ACME or acme", ["ACME", "acme"]),
        (("Bob's Shop", "l’ami"), "bob’s\u00a0shop, L'ami", ["bob’s\u00a0shop", "L'ami"]),
        (("Acme", "acme pro"), "Acme Pro", ["Acme Pro"]),
        (("C++", "a.b"), "C++ or axb", ["C++"]),
        (("credit card", "card fee"), "a credit card fee", ["credit card fee"]),
        (("caf\u00e9",), "a cafe\u0301", ["cafe\u0301"]),
        (("密码",), "我的密码呢", ["密码"]),
    ],
)
def test_terms_match_as_a_person_would_expect(terms, text, expected):
    assert found(SpanFinder(terms, (), False), text) == expected


def test_an_expression_that_matches_nothing_protects_nothing():
    assert found(SpanFinder((), (r"\d*",), False), "a 12 b") == ["12"]


@pytest.mark.parametrize(
    "parts",
    [("🎉 ", "We won 🙂 today!", " 👍🏽 "), ("<p>**", "Go.", "**</p>"), ("", "*a* or *b*", "")],
)
def test_what_frames_a_text_is_split_off(parts):
    assert split_margins("".join(parts)) == parts


@pytest.mark.parametrize(
    ("options", "message"),
    [({"protect": [" "]}, "more than white space"), ({"protect_regex": "("}, "regular expression")],
)
def test_a_wrong_term_or_expression_is_refused(options, message):
    with pytest.raises(DpageError, match=message):
        checked(Rewriting, options, "decoding")
