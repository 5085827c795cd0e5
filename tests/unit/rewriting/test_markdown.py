"""Whole documents: what is prose, how it is wrapped, and that all else comes back as it was."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from improvised import improvised, one
from markdown_it import MarkdownIt

from dpage import DpageError


def model_that(old="bought", new="got", checked=True):
    return improvised(lambda text, _: [text.replace(old, new)], checked=checked)


def rewritten(text, model=None, **options):
    return (one(model or model_that(), text, **options).paraphrases or [text])[0]


def by_line(text, **options):
    results = model_that().stream(text.split("\n"), one_file=True, **options)
    return "\n".join((result.paraphrases or [result.source])[0] for result in results)


FRONT_MATTER = [
    "---\ntitle: We bought it\n\ndraft: We bought more.\n---",
    '+++\ntitle = "x"\n\n# We bought it\nbought = true\n+++',
]
NOT_PROSE = [
    "# We bought it",
    "We bought it\n============",
    "```python\nWe bought it.\n\n~~~\nWe bought it.\n```",
    "````\n> ```\n> We bought it.\n- ```\nWe bought it.\n````",
    "```\n> ```\nWe bought it.\n```",
    "- ```\n  We bought it.\n  ```",
    "> ```\n> We bought it.",
    '***\n\n    print("We bought it!")',
    "$$\nwe = bought\n\n+ it\n$$",
    "$$ we = bought $$",
    "\\begin{align}\nwe bought\n\\end{align}",
    "<pre>\nWe bought it.\n\nWe bought it.\n</pre>",
    "<script>\n\nlet bought = it;\n</script>",
    "<!--\n\nWe bought it.\n-->",
    "we bought | it\n--- | ---\nWe bought it. | yes",
    "| we bought | it |",
    '[bought]: https://x.org/bought "We bought it"',
    ">>> bought = it",
    ".. note:: we bought it",
]


@pytest.mark.parametrize("block", FRONT_MATTER + NOT_PROSE)
def test_what_is_not_prose_is_untouched_and_the_prose_after_it_is_not_skipped(block):
    text, expected = (f"{block}\n\nWe {verb} cups.\n" for verb in ("bought", "got"))
    assert rewritten(text) == by_line(text) == expected
    assert rewritten(text, model_that(checked=False)) == expected
    if not block.endswith("==") and " | it\n" not in block:  # only the next line shows those
        assert by_line(text, ready=lambda: False) == expected


@pytest.mark.parametrize(
    "text",
    [
        "It is so:\n$$\nx = BOUGHT\n$$\nWe bought it.",
        "---\n\nWe bought it.\n\n---\n",
        "- a\n\n    We bought it.\n" + "".join(f"\n{'  ' * n}- We bought it." for n in range(15)),
        "> - [x] **We bought hats.** You bought `a. B` at [a shop](https://x.org/a.B).  \r\n> Ok.",
        "[^1]: We bought it.\n[^2]: They bought it.",
        "\ufeffWe bought it.\r\rWe bought more.\r",
        "\f\nWe bought it.\0\n\u00a0\nWe bought more\u2028or less.",
        "We bought cups.\nThey bought hats.\n",
        "we bought cups\nthey bought hats\n",
        "Things we bought\nWe bought cups.\n",
        "• We bought cups\n• We bought hats\n2) We bought maps\n",
        "Status: we bought it\nNext: they bought it.\n",
        "We bought roses,  \nthey bought violets.\\\nAll bought lilies.\n",
        "Dear Ms BOUGHT,\nwe bought it.\nMany thanks,\nTom BOUGHT\nHead of all we BOUGHT\n",
        "We bought it.\nThanks,\n--\nTom\n",
        "<p>We bought it.</p>",
        "We bought it. Tom BOUGHT",
        "#\u00a0We BOUGHT it\n-\u00a0We bought it\n-\u00a0We bought more",
        "    We bought the cups.",
    ],
)
def test_each_line_of_prose_stays_in_its_place(text):
    model = improvised(lambda text, _: [re.sub("(?i)bought", "got", text)], checked=True)
    assert rewritten(text, model) == text.replace("bought", "got")
    assert all(seen.count("bought") <= 1 for seen in model.model.seen)


@pytest.mark.parametrize("tag", ["pre", "script", "STYLE"])
def test_code_inside_other_html_is_untouched_across_blank_lines(tag):
    block = f"<div><{tag} id=a>\nx\n\nWe bought it.\n\nWe bought it.\n\n</{tag}></div>"
    assert rewritten(f"{block}\n\nWe bought cups.\n") == f"{block}\n\nWe got cups.\n"
    unclosed = f"<div><{tag}>\n\nWe bought cups.\n"
    assert rewritten(unclosed) == unclosed.replace("bought", "got")


def test_an_informal_greeting_and_the_footer_of_a_phone_never_reach_the_model():
    model = model_that()
    one(model, "Hey folks\nWe bought cups.\n\nSent from my iPhone\n")
    assert model.model.seen == ["We bought cups."]


@pytest.mark.parametrize("sign_off", ["Thanks,\n", "Best regards,\n\n", "Much obliged,\n"])
def test_a_greeting_and_a_signature_never_reach_the_model(sign_off):
    text = f"Hi Ann,\nWe bought cups.\n\n{sign_off}Tom\n"
    whole, lines = model_that(), model_that()
    one(whole, text)
    list(lines.stream(text.split("\n"), one_file=True))
    assert whole.model.seen == lines.model.seen == ["We bought cups."]


WRAPPED = [
    "Please send the\nparcel to her office because nobody is\nat home.",
    "We sent the parcel to Maria\nLopez on the first day.",
    "We thanked\nMaria for the very long and kind letter that she sent.",
    "> Please send the parcel,\r\n> since I\r\nam at home.",
    "1. Please send the parcel to her\n   office in town",
    "\tPlease send the parcel to her\noffice in town.",
    "Please send the  \nparcel to her.  ",
    "Please send it to Dr.\nSmith at home.",
    "Please send the well-\nknown parcel.",
    "We sent the parcel that is described at length in chapter\n2. Thanks for that",
]


@pytest.mark.parametrize("checked", [False, True])
@pytest.mark.parametrize("text", WRAPPED)
def test_a_wrapped_sentence_is_read_as_if_it_were_on_one_line(text, checked):
    wrapped, straight = model_that(checked=checked), model_that(checked=checked)
    assert rewritten(text, wrapped) == text
    one(straight, re.sub(r"\s*\n[\s>]*", " ", text.replace("-\n", "-")).strip(), documents=True)
    assert wrapped.model.seen == straight.model.seen != []


@pytest.mark.parametrize(
    ("first", "next_line"), [("", "\n"), ("> ", "\r\n> "), ("- ", "\n  "), ("> 1. ", "\n>    ")]
)
def test_a_rewrite_is_wrapped_as_its_source_was(first, next_line):
    source = ["We bought cups and a few old", "maps from the shop by the", "river. It rained."]
    expected = [
        "We went and got cups and a",
        "few old maps from the shop",
        "by the river. It rained.",
    ]
    new = rewritten(first + next_line.join(source), model_that(new="went and got"))
    assert new == first + next_line.join(expected)


def test_one_line_is_wrapped_only_if_it_passes_the_margin_of_a_wrapped_text():
    line = "- We bought cups and a few old maps from the shop in town."
    wrapped = "It rained for the whole of the day, and then for the rest of\nthe night.\n\n"
    model, longer = model_that(new="went and got"), line.replace("bought", "went and got")
    assert rewritten(f"{line}\n\n{line}", model) == f"{longer}\n\n{longer}"
    assert rewritten(wrapped + line, model) == wrapped + longer.replace(" town", "\n  town")


def test_a_protected_name_may_cross_a_line_break():
    model = improvised(
        lambda text, _: [text.replace("Gift", "Present").replace("had", "got")], 1, True
    )
    text = "Tom had Gift\nThe Card today, and he liked it."
    assert rewritten(text, model, protect="gift the card").startswith("Tom got Gift The Card ")


@pytest.mark.parametrize("word", ["-", "+", "#", "1.", "=", "--"])
def test_a_rewrite_never_turns_into_markdown(word):
    for padding in range(12):
        text = f"We {'so ' * padding}bought {word} cups and a few old\nmaps from the shop."
        new = rewritten(text, model_that(new="went and got"))
        assert [token.type for token in MarkdownIt().parse(new)][1:] == [
            "inline",
            "paragraph_close",
        ]
        assert new.split() == text.replace("bought", "went and got").split()


@pytest.mark.parametrize("new", ["- We", "# We", "*We*", "<div>We", "We\n\n"])
def test_a_model_cannot_add_markup(new):
    assert one(model_that("We all", new), "We all bought cups.").paraphrases == []


@pytest.mark.parametrize("checked", [False, True])
@pytest.mark.parametrize(
    "text",
    [
        WRAPPED[0],
        WRAPPED[0].replace("the\n", "this old brown box and\n"),
        "We moved the meeting to\nMonday because Ann is away.",
    ],
)
def test_a_file_of_wrapped_paragraphs_is_not_taken_for_a_text_a_line(text, checked):
    lines, model = ["# Title", "", *text.split("\n")], model_that(checked=checked)
    with pytest.raises(DpageError, match=r"a.md, line 3: .* `dpage rewrite`"):
        next(model.stream(lines, name="a.md", one_file=True))
    assert len(list(model.stream(lines, one_file=True, documents=False))) == len(lines)


@pytest.mark.parametrize(
    "text",
    [
        "we bought cups\nwhat have you bought it for\nthey bought hats",
        "I bought a card and would like to know where it is\nwhere is the one I bought?",
        "We bought cups\nthey bought hats.\n<div>We bought it.</div>\n    We bought maps.",
        "What have you bought it for\nAnn bought hats.",
        "bought by the\nthat we bought and\nbought in a",
    ],
)
def test_a_list_of_texts_is_not_taken_for_wrapped_paragraphs(text):
    assert by_line(text) == text.replace("bought", "got")


def test_a_fence_holds_over_any_number_of_lines():
    text = "```\n" + "We bought it.\n" * 1100 + "```\n"
    assert by_line(text + "We bought it.") == text + "We got it."


WORDS = st.lists(st.sampled_from(["the", "old", "cups", "`a b`", "**no**", "5", "é"]), max_size=5)


@st.composite
def paragraphs(draw):
    first, indent = draw(st.sampled_from([("", ""), ("> ", "> "), ("- ", "  "), ("1. ", "   ")]))
    lines = [" ".join(["We bought", *draw(WORDS), "the"])]
    lines += [" ".join(["red", *words, "and"]) for words in draw(st.lists(WORDS, max_size=2))]
    return first + f"\n{indent}".join(lines) + " maps." + draw(st.sampled_from(["", " ", "  "]))


@given(
    st.sampled_from(["", *FRONT_MATTER]),
    st.lists(st.tuples(paragraphs(), st.sampled_from(NOT_PROSE)), min_size=1, max_size=4),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from(["", "\ufeff"]),
)
def test_all_but_the_prose_of_a_document_comes_back_byte_for_byte(front, pairs, newline, mark):
    blocks = [mark + front, *(block for pair in pairs for block in pair)]
    text = "\n\n".join(blocks).replace("\n", newline)
    new = rewritten(text, model_that(new="went out and got"), min_meaning=0)
    expected = [re.escape(block) for block in blocks]
    expected[1::2] = [
        re.sub(r"(?<=\w|\*|`)\\(?: |\n(?:>\\ )?(?:\\ )*)", r"(?: |\n[> ]*)", block)
        .replace("bought", r"went\sout\sand\sgot")
        .replace(r"\s", "(?: |\n[> ]*)")
        for block in expected[1::2]
    ]
    assert re.fullmatch("\n\n".join(expected).replace("\\\n", "\n").replace("\n", newline), new)


PIECES = [*"\n\n\r\t\f\0 >-#*`|$\\\"'.:[]{}é。", "    ", "```", "---", "1. ", "<pre>", "We bought"]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_in_any_text_at_all_only_words_and_wrapping_change(text):
    def skeleton(text):
        return re.sub(r"bought|gained|[\s>]", "", text)

    assert rewritten(text, model_that(new="bought")) == text
    assert skeleton(rewritten(text, model_that(new="gained"))) == skeleton(text)
