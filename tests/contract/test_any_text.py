import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import dpage

pytestmark = pytest.mark.usefixtures("no_download")

PIECES = [
    "we bought",
    " cups",
    ". ",
    "?",
    "12345",
    "\n",
    "`",
    "- ",
    "{x}",
    "</s>",
    "密码",
    "🙂",
    "\0",
]
TEXTS = st.text(max_size=12) | st.lists(st.sampled_from(PIECES), max_size=6).map("".join)
NARROW = {"beam": 2, "max_beam": 4, "min_meaning": 0}


@pytest.fixture(scope="module")
def model(folder):
    return dpage.load(folder, "cpu")


@pytest.mark.parametrize("options", [{}, {"documents": True, "protect": ["cups"]}])
def test_any_text_gets_one_record_near_its_own_length(model, options):
    @settings(max_examples=8)
    @given(st.lists(TEXTS, min_size=1, max_size=3))
    @example(["12345", "we bought red cups", "", "e\u0301"])
    def check(texts):
        results = list(model.stream(texts, **NARROW, **options))
        assert [result.source for result in results] == texts
        for text, result in zip(texts, results, strict=True):
            if model.check:
                assert bool(result.paraphrases) != bool(result.reason)
            else:
                assert len(result.paraphrases) == model.patterns
            sentences = 1 + sum(map(text.count, ".?\n"))
            for output in result.paraphrases:
                assert len(output) <= 2 * len(text) + 40 * sentences
                assert not options or " cups " not in f"{text} " or "cups" in output

    check()
