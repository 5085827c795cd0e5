import pytest
from improvised import improvised

from dpage.config.rewriting import Rewriting

RAW = {"distinct": False}
SAMPLE, DIVERSE = RAW | {"search": "sample"}, RAW | {"search": "diverse"}
CHECKED = {"checked": True}
# For each option: a value, the surroundings in which it is read, and some in which it is not.
CASES = {
    "beam": (9, {}, [SAMPLE, DIVERSE]),
    "max_beam": (80, {}, [RAW, CHECKED, {"beam": 50}]),
    "pooled": (False, {}, [RAW, CHECKED]),
    "cut_penalty": (5, {}, [RAW, CHECKED]),
    "length_penalty": (5, {}, [RAW, CHECKED]),
    "temperature": (2, SAMPLE, [{}, DIVERSE]),
    "diversity": (50, DIVERSE | {"patterns": [1, 1]}, [{}, SAMPLE, DIVERSE]),
    "seed": (7, SAMPLE, [{}, DIVERSE]),
    "contrast": (3, {}, [SAMPLE, DIVERSE, CHECKED]),
    "min_meaning": (0.93, CHECKED, [{}, RAW | CHECKED]),
}
ALWAYS_READ = {"search", "distinct", "protect", "protect_regex", "documents"}


def test_every_option_is_considered():
    assert {*CASES, *ALWAYS_READ} == set(Rewriting.model_fields)


@pytest.mark.parametrize("key", CASES)
def test_an_option_that_nothing_reads_gets_one_warning(key, caplog):
    def warnings(checked=False, **options):
        caplog.clear()
        model = improvised(None, 2, checked)
        for _ in range(2):
            model.paraphrase([], **options, **{key: value})
        return [message for message in caplog.messages if f" {key} has no effect" in message]

    value, read, unread = CASES[key]
    assert not warnings(**read)
    assert [len(warnings(**options)) for options in unread] == [1] * len(unread)


def test_diversity_takes_effect_where_no_warning_is_given(tiny):
    from dpage import Paraphraser

    model, options = Paraphraser(tiny().model), CASES["diversity"][1]
    low, high = (model.paraphrase(["a b c"], **options, diversity=d) for d in (0, 50))
    assert low != high
